// Every page works without this file. It adds keys, copying, and the reports that arrive after the page.

const all = (selector) => document.querySelectorAll(selector);

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  // A key that is held down must not decide pair after pair.
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = [...all("[data-key]")].find((element) => element.dataset.key === event.key.toLowerCase());
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

for (const form of all("form[method=post]")) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
  });
  window.addEventListener("pageshow", () => (form.ariaBusy = null));
}

for (const control of all("[data-submits]")) control.addEventListener("change", () => control.form.requestSubmit());

for (const button of all("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}

for (const button of all("[data-copy]")) {
  const source = document.getElementById(button.dataset.copy);
  const label = button.textContent;
  button.hidden = false;
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      // Browsers give the clipboard only to HTTPS sites and to localhost.
      source.closest("details").open = true;
      getSelection().selectAllChildren(source);
      source.scrollIntoView({ block: "center" });
    }
  });
}

async function fill(panel) {
  panel.ariaBusy = "true";
  const response = await fetch(panel.dataset.panel).catch(() => null);
  if (response?.ok) panel.innerHTML = await response.text();
  else panel.textContent = "This could not be loaded.";
  panel.ariaBusy = null;
}

// Only what comes near the screen is asked for.
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      fill(target);
    }
  },
  { rootMargin: "300px" },
);
for (const panel of all("[data-panel]")) watcher.observe(panel);
