/** Says when the page cannot speak for the server, and which work has not reached it. */

import { useOutbox } from "../account/outbox.ts";
import { LOCAL, type Session } from "../account/session.ts";
import { problemHref, site } from "../pages/data.ts";
import { formatTime } from "./time.ts";

export function signInHref(): string {
  return `${site.root}class/sign-in?${new URLSearchParams({ next: location.pathname })}`;
}

export function ConnectionBanner({ session }: { session: Session | null }) {
  const waiting = Object.entries(useOutbox(session?.user ?? null)).filter(([, { stage, lastError, seen }]) =>
    stage === "sending" ? lastError : stage === "refused" && !seen,
  );
  const cutOff = session?.connection === "unreachable" || session?.connection === "signed-out";
  return (
    <aside aria-label="Connection" aria-live="polite">
      {(cutOff || waiting.length > 0) && (
        <p class="banner">
          {waiting.length > 0 && (
            <strong>
              Not handed in:{" "}
              {waiting.map(([slug, { title }], index) => (
                <span key={slug}>
                  {index > 0 && ", "}
                  <a href={problemHref(slug)}>{title}</a>
                </span>
              ))}
              .{" "}
            </strong>
          )}
          {cutOff && <Cause session={session} />}
        </p>
      )}
    </aside>
  );
}

function Cause({ session: { user, me, connection } }: { session: Session }) {
  if (connection === "unreachable") {
    const known = me ? `as last known, from ${formatTime(me.now)}` : "not known";
    return <>The server is not answering, so your progress and deadlines are {known}. Trying again.</>;
  }
  const link = <a href={signInHref()}>Sign in</a>;
  return user === LOCAL ? (
    <>You are not signed in, so anyone who uses this browser can see what you write here. {link}</>
  ) : (
    <>You are signed out. Your work is kept in this browser. {link} to hand it in.</>
  );
}
