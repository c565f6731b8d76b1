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

for (const button of document.querySelectorAll("[data-confirm]")) {
  button.addEventListener("click", (event) => confirm(button.dataset.confirm) || event.preventDefault());
}

// The last steps of deep linking and of dynamic registration.
document.querySelector("form#return")?.submit();
if (document.querySelector("[data-registered]")) (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");

const sheet = document.querySelector("form#sheet");
if (sheet) startMarking(sheet);

function startMarking(form) {
  const byId = (id) => document.getElementById(id);
  const boxes = [...form.querySelectorAll("[name=item]")];
  const lines = [...form.querySelectorAll(".line")];
  const { line, text } = form.elements;

  const showMark = () => {
    const { points, start } = byId("rubric-mark").dataset;
    const sum = boxes.reduce((total, box) => total + box.checked * box.dataset.points, Number(start));
    byId("rubric-mark").value = Math.round(100 * Math.min(points, Math.max(0, sum))) / 100;
  };
  const pick = (number) => {
    line.value = Math.min(lines.length, Math.max(1, number));
    for (const [index, each] of lines.entries()) each.classList.toggle("picked", index + 1 === line.valueAsNumber);
  };
  const move = (by) => {
    pick(line.valueAsNumber + by);
    form.querySelector(".picked").scrollIntoView({ block: "nearest" });
  };
  const actions = {
    n: () => byId("save").click(),
    s: () => byId("skip").click(),
    j: () => move(1),
    k: () => move(-1),
    c: () => text.focus(),
    r: () => byId("reuse")?.focus(),
    ...Object.fromEntries(boxes.slice(0, 9).map((box, index) => [index + 1, () => box.click()])),
  };

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("textarea, select, [type=number]");
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping && event.key === "Escape") event.target.blur();
    else if (isTyping && event.key === "Enter" && hasModifier) byId("add-comment").click();
    else if (event.target === line && event.key === "Enter") text.focus();
    else if (!isTyping && !hasModifier && actions[event.key] && !(event.repeat && "ns".includes(event.key))) actions[event.key]();
    else return;
    event.preventDefault();
  });
  form.addEventListener("change", showMark);
  form.addEventListener("submit", (event) => {
    const losesComment = text.value.trim() && event.submitter !== byId("add-comment");
    if (losesComment && !confirm("Go on without adding the comment that you have typed?")) event.preventDefault();
  });
  line.addEventListener("change", () => pick(line.valueAsNumber || 1));
  byId("reuse")?.addEventListener("change", (event) => {
    text.value = event.target.value;
  });
  for (const [index, each] of lines.entries()) {
    each.addEventListener("click", () => {
      pick(index + 1);
      if (getSelection().isCollapsed) text.focus();
    });
  }
  pick(line.valueAsNumber || 1);
  if (line.valueAsNumber > 1) move(0);
  showMark();
}
