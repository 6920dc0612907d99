// Every page works without this file. It only saves a reload or a click, so it needs no framework.

document.querySelector(".error-summary")?.focus();

// "None of these" and "I don't know yet" exclude every other box in their question.
document.addEventListener("change", ({ target }) => {
  if (target.type !== "checkbox" || !target.checked || !target.closest("fieldset")) return;
  const alone = (box) => box.value === "_none" || box.value === "_unknown";
  for (const box of target.closest("fieldset").querySelectorAll("input")) {
    if (box !== target && (alone(box) || alone(target))) box.checked = false;
  }
});

// A double click must not add a line to a register twice.
document.addEventListener("submit", (event) => {
  const pressed = event.submitter ?? event.target;
  if (pressed.dataset.sent) event.preventDefault();
  pressed.dataset.sent = "yes";
  setTimeout(() => delete pressed.dataset.sent, 2000);
});

// Signing in from another tab changes the token that this page must send.
document.querySelector("[data-unsaved]")?.addEventListener("submit", ({ target }) => {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
  if (token) target.elements.csrfmiddlewaretoken.value = token[1];
});

// The foot of the page explains its terms of art. Each one's first use also opens its meaning in place.
const NOT_PROSE = "a, button, label, legend, summary, h1, h2, h3, code, pre, svg, select, textarea, " +
  "[role=status], [role=alert], .tag, .visually-hidden, .crumb, .document, .raw, fieldset:disabled, .typed:not(.blocks .typed)";

function prose() {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const shown = [], folded = [];
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement;
    if (!walker.currentNode.data.trim() || parent.closest(NOT_PROSE)) continue;
    (parent.closest("details:not([open])") ? folded : shown).push(walker.currentNode);
  }
  return [...shown, ...folded];
}

function explain(entry, texts) {
  const spellings = entry.dataset.spellings.replace(/[^\p{L}\p{N}| '-]/gu, ".");
  // Words between quotation marks are somebody's own, such as a column's name.
  // The mark that opens a quotation in English closes one in German.
  const german = document.documentElement.lang.startsWith("de");
  // A line can break before a button, so it takes a French elision with it.
  const pattern = new RegExp(`(?<![\\p{L}_-])(?:\\p{L}{1,2}’)?(${spellings})s?(?![\\p{L}_-])(?![^“]*”|[^«]*»${german ? "|[^„]*“" : ""})`, "iu");
  const index = texts.findIndex((text) => pattern.test(text.data));
  if (index < 0) return;
  const found = texts[index].data.match(pattern);
  const word = texts[index].splitText(found.index);
  texts.splice(index + 1, 0, word.splitText(found[0].length));

  const meaning = Object.assign(document.createElement("div"), { className: "meaning", popover: "auto", role: "note" });
  const name = Object.assign(document.createElement("strong"), { textContent: entry.querySelector("dt").textContent });
  meaning.append(name, entry.querySelector("dd").textContent);
  document.querySelector(".terms").append(meaning);

  const button = Object.assign(document.createElement("button"), { type: "button", className: "term", popoverTargetElement: meaning });
  word.replaceWith(button);
  button.append(word);
}

const texts = prose();
const entries = [...document.querySelectorAll(".terms [data-spellings]")];
// Longer names go first, so that a short one does not claim a part of them.
entries.sort((one, other) => other.dataset.spellings.length - one.dataset.spellings.length);
for (const entry of entries) explain(entry, texts);

const job = document.querySelector("[data-job]");

async function followJob() {
  try {
    const reply = await fetch(job.dataset.job);
    if (reply.redirected || reply.status === 404) return location.reload();
    const { state, percent, message } = await reply.json();
    if (!["queued", "running"].includes(state)) return location.reload();
    job.querySelector("progress").value = percent;
    if (message) job.querySelector("[role=status]").textContent = message;
  } catch {
    // The server may be restarting. The job survives that, so keep asking.
  }
  setTimeout(followJob, 700);
}

if (job) followJob();

const approval = document.querySelector("[data-watch]");

async function watchApproval() {
  const body = new FormData(approval);
  body.set("step", "watch");
  try {
    const reply = await fetch(location.href, { method: "POST", body });
    if (!(await reply.json()).waiting) return location.replace(location.href);
  } catch {
    // The button on the page shows what went wrong.
  }
  setTimeout(watchApproval, approval.dataset.watch * 1000);
}

if (approval) setTimeout(watchApproval, approval.dataset.watch * 1000);
