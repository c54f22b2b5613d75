// Comforts only: every page works without them.

// A part marked data-live follows the server, every so many seconds.
async function follow(part) {
  let known = part.innerHTML;
  while (part.dataset.live) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * part.dataset.live));
    if (document.hidden) continue;
    let fresh = null;
    try {
      const text = await (await fetch(location.pathname + location.search)).text();
      fresh = new DOMParser().parseFromString(text, "text/html").getElementById(part.id);
    } catch {
      // Said below: a page that has lost its console must not go on saying that all is well.
    }
    document.getElementById("gone").hidden = fresh !== null;
    part.hidden = fresh === null;
    if (fresh === null) continue;
    part.dataset.live = fresh.dataset.live ?? "";
    if (fresh.innerHTML !== known) part.innerHTML = known = fresh.innerHTML;
  }
}
document.querySelectorAll("[data-live]").forEach(follow);

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    document.execCommand("copy"); // a phone reaches the console over plain HTTP, where there is no clipboard API
  }
  button.textContent = button.dataset.copied;
});

// A form that talks to the forum takes a while, and must not be sent twice.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (event.target.ariaBusy || (question && !confirm(question))) event.preventDefault();
  else event.target.ariaBusy = "true";
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

for (const menu of document.querySelectorAll("select[data-go]")) {
  menu.form.querySelector("button").hidden = true;
  menu.addEventListener("change", () => menu.form.requestSubmit());
}

for (const zone of document.querySelectorAll(".drop")) {
  const picker = zone.querySelector("input");
  picker.addEventListener("change", () => picker.form.requestSubmit());
  // Anywhere on the page, or a near miss would make the browser open the file.
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", name === "dragover");
      if (name !== "drop") return;
      picker.files = event.dataTransfer.files;
      picker.form.requestSubmit();
    });
  }
}

// A mistake's line number selects that line.
for (const link of document.querySelectorAll("[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const field = link.closest("form").querySelector("textarea");
    const lines = field.value.split("\n");
    const start = lines.slice(0, link.dataset.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    field.setSelectionRange(start, start);
    field.focus(); // it scrolls to the caret, but not to a selection
    field.setSelectionRange(start, start + (lines[link.dataset.line - 1] ?? "").length);
  });
}
