/** What every page has: the top bar and the course's errors. */

import { type ComponentChildren, render, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { User } from "../account/user.ts";
import { site } from "../pages/data.ts";
import { CourseErrors, usePreview } from "./CourseErrors.tsx";
import { Icon } from "./Icon.tsx";
import "./shell.css";

export function mount(page: VNode): void {
  render(page, document.getElementById("app") as HTMLElement);
}

interface ShellProps {
  user: User | null;
  errors?: string[];
  /** Follows the course's name in the top bar. */
  trail?: ComponentChildren;
  status?: ComponentChildren;
  children: ComponentChildren;
}

export function Shell({ user, errors = [], trail, status, children }: ShellProps) {
  const latestErrors = usePreview();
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
        {user?.classroom && <ClassLink user={user} />}
        <ThemeSwitch />
      </header>
      <CourseErrors errors={[...new Set([...errors, ...latestErrors])]} />
      {user?.guest && (
        <aside class="banner" aria-label="Not signed in">
          You are not signed in, so anyone who uses this browser can see what you write here.
        </aside>
      )}
      {children}
    </>
  );
}

function ClassLink({ user }: { user: User }) {
  return (
    <a class={user.guest ? "button primary" : "button quiet"} href={`${site.root}class/`}>
      {user.guest ? "Sign in" : "Marks"}
      {user.name && <span class="user-name">{user.name}</span>}
    </a>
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
