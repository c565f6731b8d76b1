/** What every page has: the top bar, the state of the connection and the course's errors. */

import { type ComponentChildren, render, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { startDraftUploads } from "../account/draftSync.ts";
import { startOutbox } from "../account/outbox.ts";
import { type Session, startSession, useSession } from "../account/session.ts";
import { OfflineStatus } from "../offline/OfflineStatus.tsx";
import { site } from "../pages/data.ts";
import { ConnectionBanner, signInHref } from "./Connection.tsx";
import { CourseErrors, usePreview } from "./CourseErrors.tsx";
import { Icon } from "./Icon.tsx";
import "./shell.css";

export function mount(page: VNode): void {
  startSession();
  startOutbox();
  startDraftUploads();
  render(page, document.getElementById("app") as HTMLElement);
}

interface ShellProps {
  errors?: string[];
  /** Follows the course's name in the top bar. */
  trail?: ComponentChildren;
  status?: ComponentChildren;
  children: ComponentChildren;
}

export function Shell({ errors = [], trail, status, children }: ShellProps) {
  const session = useSession();
  const findings = usePreview(errors);
  return (
    <>
      <header class="topbar">
        <a class="brand" href={site.root}>
          <img src={`${site.root}icon.svg`} alt="" width="26" height="26" />
          <span>{site.course}</span>
        </a>
        {trail}
        <span class="spacer" />
        {status}
        <OfflineStatus />
        {session && <ClassLink session={session} />}
        <ThemeSwitch />
      </header>
      <CourseErrors {...findings} />
      {session?.me?.viewed_by && (
        <form class="banner" method="post" action={`${site.root}class/stop-viewing`} aria-label="Viewing as">
          You are viewing as <strong>{session.me.name}</strong>. Nothing can be changed or handed in.{" "}
          <button type="submit" class="link">
            Stop viewing
          </button>
        </form>
      )}
      <ConnectionBanner session={session} />
      {children}
    </>
  );
}

function ClassLink({ session: { me, connection } }: { session: Session }) {
  if (connection === "signed-out") {
    return (
      <a class="button primary" href={signInHref()}>
        Sign in
      </a>
    );
  }
  return (
    me?.classroom && (
      <a class="button quiet" href={`${site.root}class/`}>
        Marks
        <span class="user-name">{me.name}</span>
      </a>
    )
  );
}

function ThemeSwitch() {
  const { dataset } = document.documentElement;
  const [theme, setTheme] = useState(dataset.theme);
  useLayoutEffect(() => {
    // theme.js changes it too, when the system does.
    const observer = new MutationObserver(() => setTheme(dataset.theme));
    observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    return () => observer.disconnect();
  }, []);
  const other = theme === "dark" ? "light" : "dark";
  const toggle = () => {
    dataset.theme = other;
    try {
      localStorage.setItem("replay-lab:1:theme", other);
    } catch {
      // The choice then lasts as long as the page.
    }
  };
  const label = `Switch to the ${other} theme`;
  return (
    <button type="button" class="button quiet" aria-label={label} title={label} onClick={toggle}>
      <Icon name={other === "dark" ? "moon" : "sun"} />
    </button>
  );
}
