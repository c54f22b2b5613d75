const POLL_MS = 1000;
const posts = document.querySelector("#posts");
const form = document.querySelector("#quick_reply");
const draftForm = document.querySelector("form[data-draft]");
const DRAFT_FIELDS = ["subject", "message", "post_dice_0", "nb_rolls_0"];

const parse = (html) => new DOMParser().parseFromString(html, "text/html");

function toggleSpoiler(event) {
  const title = event.target.closest(".spoiler_title");
  if (!title) return;
  event.preventDefault();
  title.setAttribute("aria-expanded", title.getAttribute("aria-expanded") !== "true");
}

// Unchanged posts keep their elements, so open spoilers and selections survive.
function showPosts(html) {
  const fresh = new Map([...parse(html).body.children].map((post) => [post.id, post]));
  for (const post of posts.querySelectorAll(":scope > .post:not(.post--0)")) {
    if (fresh.get(post.id)?.dataset.edits === post.dataset.edits) fresh.set(post.id, post);
    else post.remove();
  }
  let next = null;
  for (const post of [...fresh.values()].reverse()) {
    if (post.parentNode !== posts) {
      post.classList.add("arriving");
      posts.insertBefore(post, next);
    }
    next = post;
  }
}

// Whoever is at the reply box keeps it where it is on screen.
function keepingComposerStill(change) {
  const composer = document.querySelector("#quickreply");
  const top = composer?.getBoundingClientRect().top;
  change();
  if (top < innerHeight) scrollBy(0, composer.getBoundingClientRect().top - top);
}

async function refresh() {
  const { topic, first, revision } = posts.dataset;
  const response = await fetch(`/live?t=${topic}&first=${first}&revision=${revision}`);
  const news = await response.json();
  if (news.locked !== "locked" in posts.dataset || (news.member ?? -1) !== _userdata.user_id) {
    location.reload();
  } else if (news.revision > Number(posts.dataset.revision)) {
    keepingComposerStill(() => showPosts(news.posts));
    posts.dataset.revision = news.revision;
    if (form) form.elements.lt.value = news.last;
  }
}

async function poll() {
  // The board may be stopped for a while; the next poll tries again.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(poll, POLL_MS);
}

const draftFields = () => DRAFT_FIELDS.map((name) => draftForm.elements[name]).filter(Boolean);
const dropDraft = () => sessionStorage.removeItem(draftForm.dataset.draft);

function keepDraft() {
  const values = Object.fromEntries(draftFields().map(({ name, value }) => [name, value]));
  sessionStorage.setItem(draftForm.dataset.draft, JSON.stringify(values));
}

function restoreDraft() {
  const values = JSON.parse(sessionStorage.getItem(draftForm.dataset.draft)) ?? {};
  for (const field of draftFields()) field.value = values[field.name] ?? field.value;
}

async function send(event) {
  event.preventDefault();
  const { message, post: button, post_dice_0: die } = form.elements;
  const body = new URLSearchParams(new FormData(form, button));
  const warning = form.querySelector(".warning");
  button.disabled = message.readOnly = true;
  const page = await fetch("/post", { method: "POST", body })
    .then(async (response) => parse(await response.text()))
    .catch(() => null);
  const onward = page?.querySelector('.panel a[href^="/viewtopic"]');
  warning.hidden = Boolean(onward);
  if (onward) {
    message.value = die.value = "";
    dropDraft();
  } else {
    warning.textContent = page?.querySelector("#preview p.center, .overtaken")?.textContent ?? form.dataset.offline;
  }
  if (onward && !("live" in posts.dataset)) location.assign(onward.getAttribute("href"));
  else if ("live" in posts.dataset) await refresh().catch(() => {});
  else form.elements.lt.value = page?.querySelector("[name=lt]")?.value ?? form.elements.lt.value;
  button.disabled = message.readOnly = false;
}

document.addEventListener("click", toggleSpoiler);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" || event.key === " ") toggleSpoiler(event);
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.elements.post?.click();
});

// Changing name reloads the page, and must not cost the text.
if (draftForm) {
  if ("sent" in draftForm.dataset) keepDraft();
  else restoreDraft();
  draftForm.addEventListener("input", keepDraft);
  draftForm.addEventListener("submit", (event) => {
    if (draftForm === form && event.submitter.name === "post") send(event);
    else dropDraft(); // The next page gives the text back, unless it is posted.
  });
}
if (form && location.hash === "#quickreply") {
  addEventListener("load", () => setTimeout(() => form.elements.message.focus()));
}
if (posts && "live" in posts.dataset) setTimeout(poll, POLL_MS);
