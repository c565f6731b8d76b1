// An exam's clock. The server gives the seconds that are left, so this device's own time does not matter.
for (const clock of document.querySelectorAll("[data-seconds-left]")) {
  const end = Date.now() + 1000 * Number(clock.dataset.secondsLeft);
  const show = () => {
    const left = Math.max(0, Math.floor((end - Date.now()) / 1000));
    const twoDigits = (number) => String(Math.floor(number) % 60).padStart(2, "0");
    const time = `${Math.floor(left / 3600)}:${twoDigits(left / 60)}:${twoDigits(left)}`;
    clock.textContent = left ? `${time} left` : "Time is up";
  };
  show();
  setInterval(show, 1000);
}
