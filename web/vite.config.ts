import { defineConfig, type Plugin } from "vite";

/** KaTeX names each font in three formats. Every browser that runs Pyodide reads the smallest. */
const woff2Only: Plugin = {
  name: "woff2-only",
  enforce: "pre",
  transform(code, id) {
    if (!id.endsWith("katex.min.css")) return null;
    return code.replace(/,url\([^)]+\.(?:woff|ttf)\) format\("\w+"\)/g, "");
  },
};

export default defineConfig({
  // Relative addresses let the site live under any sub-path.
  base: "./",
  plugins: [woff2Only],
  build: {
    outDir: "../grader/static/app",
    emptyOutDir: true,
    assetsDir: "",
    assetsInlineLimit: 0,
    manifest: "manifest.json",
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: {
      input: [
        ...["list", "problem", "lab", "message"].map((page) => `src/pages/${page}.tsx`),
        "src/offline/worker.ts",
      ],
    },
  },
});
