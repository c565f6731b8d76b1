/** Stands in for a page that is missing or broken. */

import { mount, Shell } from "../shell/Shell.tsx";
import { type MessagePage, pageData, site } from "./data.ts";

const { title, text, errors } = pageData<MessagePage>();

mount(
  <Shell errors={errors}>
    <main class="empty">
      <h1>{title}</h1>
      <p>{text}</p>
      <a class="button primary" href={site.root}>
        All problems
      </a>
    </main>
  </Shell>,
);
