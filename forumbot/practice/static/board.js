const POLL_MS = 1000;
const posts = document.querySelector("#posts");
const form = document.querySelector("#quick_reply");
const draftKey = `draft-${posts?.dataset.topic}`;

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

async function send(event) {
  if (event.submitter.name !== "post") return;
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
    sessionStorage.removeItem(draftKey);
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

if (form) {
  // Changing name reloads the page, and must not cost the text.
  const { message } = form.elements;
  message.value ||= sessionStorage.getItem(draftKey) ?? "";
  message.addEventListener("input", () => sessionStorage.setItem(draftKey, message.value));
  form.addEventListener("submit", send);
  if (location.hash === "#quickreply") addEventListener("load", () => setTimeout(() => message.focus()));
} else if (document.querySelector('.panel a[href^="/viewtopic"]')) {
  // A draft that went through the preview has now been posted.
  const onward = new URL(document.querySelector(".panel a").href);
  sessionStorage.removeItem(`draft-${onward.searchParams.get("t")}`);
}
if (posts && "live" in posts.dataset) setTimeout(poll, POLL_MS);
