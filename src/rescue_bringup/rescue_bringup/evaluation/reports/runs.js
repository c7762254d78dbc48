// A bag of several runs has a template for each. This comes before player.js, and unpacks the
// one that the address names, or else the last.
"use strict";

const runs = [...document.querySelectorAll("template[data-run]")];
if (runs.length) {
  const chosen = runs.find((run) => run.dataset.run === location.hash) ?? runs.at(-1);
  document.querySelector(`#runs a[href="${chosen.dataset.run}"]`).setAttribute("aria-current", "page");
  chosen.replaceWith(chosen.content);
  addEventListener("hashchange", () => location.reload());
}
