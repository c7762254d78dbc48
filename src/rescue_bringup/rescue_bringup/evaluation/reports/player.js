// Shows the page as of the slider's time. All that it knows is in the markup:
//   data-from, data-until   the element is "absent" outside these times
//   data-jump               a click moves the slider there, and picks out its data-token
//   .leg                    a piece of path, with a time and a heading for each point
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const numbers = (text) => text.split(" ").map(Number);

const slider = byId("time");
const prints = byId("prints");
const end = Number(slider.max);
const knots = numbers(byId("clock").dataset.knots);
const timed = all("[data-from]").map((element) => ({
  element,
  from: Number(element.dataset.from),
  until: Number(element.dataset.until ?? Infinity),
}));
const legs = all(".leg").map((leg) => {
  const [driven, robot] = leg.children;
  const whole = driven.cloneNode();
  whole.setAttribute("class", "ahead");
  leg.prepend(whole);
  const steps = driven.getAttribute("d").split(/(?=L)/);
  return { driven, robot, steps, times: numbers(leg.dataset.times), headings: numbers(leg.dataset.headings) };
});
const decisions = timed.filter(({ element }) => element.matches(".view li")).sort((a, b) => a.from - b.from);
const moments = [...new Set(all("#events [data-jump], #reports [data-jump], #reasons [data-jump]").map((e) => Number(e.dataset.jump)))].sort((a, b) => a - b);

let now = end;
let picked = null; // a token's number
let shownCard = null;
let frame = null; // while playing

function gameTime(time) {
  let i = 0;
  while (i + 2 < knots.length && knots[i + 2] <= time) i += 2;
  const pace = i + 2 < knots.length ? (knots[i + 3] - knots[i + 1]) / (knots[i + 2] - knots[i]) : 1;
  const whole = Math.floor(knots[i + 1] + (time - knots[i]) * pace + 1e-6);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function drawLeg(leg) {
  const count = leg.times.findLastIndex((time) => time <= now) + 1;
  if (count === leg.count) return;
  leg.count = count;
  leg.driven.setAttribute("d", leg.steps.slice(0, count).join(""));
  const last = Math.max(count - 1, 0);
  leg.robot.setAttribute("transform", `translate(${leg.steps[last].slice(1)}) rotate(${leg.headings[last]})`);
}

// Beside the maps stands the picked token's card, or else that of the latest decision.
function drawCard() {
  const tokenOf = ({ element }) => element.querySelector("[data-token]").dataset.token;
  const latest = decisions.findLast((d) => d.from <= now && (picked === null || tokenOf(d) === picked));
  const token = picked ?? (latest && tokenOf(latest));
  const head = document.querySelector(`#tokens .head[data-token="${token}"]`);
  const key = latest ?? head;
  if (key === shownCard) return;
  shownCard = key;
  const parts = head ? [head, head.nextElementSibling, latest?.element.closest(".view")] : [];
  byId("latest").replaceChildren(...parts.filter(Boolean).map((part) => part.cloneNode(true)));
  for (const badge of all(".badge")) badge.classList.toggle("picked", badge.dataset.token === token && Boolean(head));
}

function show(time, token = null) {
  now = Math.min(Math.max(time, 0), end);
  picked = token;
  slider.value = now;
  byId("clock").textContent = gameTime(now);
  slider.setAttribute("aria-valuetext", gameTime(now));
  for (const { element, from, until } of timed) element.classList.toggle("absent", now < from || now >= until);
  legs.forEach(drawLeg);
  drawCard();
  if (prints) prints.scrollTop = prints.scrollHeight;
  slider.dispatchEvent(new Event("shown"));
}

function pause() {
  cancelAnimationFrame(frame);
  frame = null;
  byId("play").textContent = "Play";
}

function togglePlay() {
  if (frame !== null) return pause();
  byId("play").textContent = "Pause";
  if (now >= end) show(0);
  let lastMs = null;
  frame = requestAnimationFrame(function advance(ms) {
    show(now + ((ms - (lastMs ?? ms)) / 1000) * byId("speed").value);
    lastMs = ms;
    if (now >= end) pause();
    else frame = requestAnimationFrame(advance);
  });
}

slider.addEventListener("input", () => show(Number(slider.value)));
byId("play").addEventListener("click", togglePlay);

document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-jump]");
  if (!link) return;
  const isBelowTheMaps = !link.closest("#replay");
  pause();
  show(Number(link.dataset.jump), link.dataset.token ?? null);
  if (isBelowTheMaps) byId("replay").scrollIntoView();
  byId("play").focus({ preventScroll: true }); // so that Space plays on from here
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || event.target.matches("select, pre")) return;
  const step = event.shiftKey ? 10 : 1;
  const time = {
    ArrowLeft: now - step,
    ArrowRight: now + step,
    p: moments.findLast((moment) => moment < now) ?? 0,
    n: moments.find((moment) => moment > now) ?? end,
  }[event.key];
  if (time !== undefined) show(time);
  else if (event.key === " " && !event.target.matches("button, summary")) togglePlay();
  else return;
  event.preventDefault();
});

show(end);
