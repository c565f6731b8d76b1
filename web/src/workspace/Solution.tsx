/** The reference solution. The server decides who may have it; a static site holds it or does not. */

import { useEffect, useState } from "preact/hooks";
import { api, Refused } from "../account/api.ts";
import { Code } from "../editor/highlight.tsx";
import type { Solution as Reference } from "../network/schema.ts";
import { site, siteUrl } from "../pages/data.ts";
import { Icon } from "../shell/Icon.tsx";
import { Prose } from "../shell/Prose.tsx";

async function fetchReference(slug: string): Promise<Reference> {
  if (site.backend) return api(`problems/${slug}/solution`);
  return (await fetch(siteUrl(`problems/${slug}/solution.json`))).json();
}

export function Solution({ slug, solved }: { slug: string; solved: boolean }) {
  const [found, setFound] = useState<Reference | string>("Loading…");
  useEffect(() => {
    if (!solved) return;
    fetchReference(slug).then(setFound, (error) =>
      setFound(error instanceof Refused ? error.message : "The solution could not be downloaded."),
    );
  }, [slug, solved]);

  if (!solved || typeof found === "string") {
    const condition = site.backend ? "passes on the server" : "passes every test";
    return (
      <div class="empty">
        <Icon name="lock" />
        <p>{solved ? found : `The reference solution opens once your code ${condition}.`}</p>
      </div>
    );
  }
  return (
    <div class="reading stack">
      <h2>Reference solution</h2>
      <div class="box">
        <Code code={found.code} />
      </div>
      <Prose html={found.explanation_html} />
    </div>
  );
}
