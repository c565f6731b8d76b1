/** Has the browser ask before the page is left, for as long as its owner has work that would be lost. */
export class LeaveGuard {
  /** Each guard has a listener of its own, so that one does not switch off another. */
  private readonly ask = (event: Event) => event.preventDefault();

  set(atRisk: boolean): void {
    (atRisk ? addEventListener : removeEventListener)("beforeunload", this.ask);
  }
}
