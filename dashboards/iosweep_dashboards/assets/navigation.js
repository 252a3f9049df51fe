// All state is in the address. A link or a control changes it, and the server draws the page anew.
(() => {
  const here = () => location.pathname + location.search;
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  let asked = null;
  let focused = null;
  let overdue = null;

  // A selector that finds the same control on the next page.
  function selectorOf(element) {
    if (element.id) return `#${CSS.escape(element.id)}`;
    const label = element.getAttribute("aria-label");
    return label && `[aria-label="${CSS.escape(label)}"]`;
  }

  // The clock stops until the reply is in, or each tick would cancel a slow one.
  function awaitReply() {
    const active = document.activeElement;
    focused = active && { selector: selectorOf(active), text: active.textContent };
    setProps("clock", { disabled: true });
    clearTimeout(overdue);
    overdue = setTimeout(checkServer, 5000);
  }

  function load() {
    awaitReply();
    document.body.setAttribute("aria-busy", "true");
    asked = here();
    setProps("address", { data: asked });
  }

  function ticked(ticks) {
    if (ticks) awaitReply();
  }

  function checkServer() {
    fetch("/healthz").then(
      () => (document.body.classList.contains("unreachable") ? load() : null),
      () => {
        document.body.classList.add("unreachable");
        overdue = setTimeout(checkServer, 2000);
      },
    );
  }

  function go(address) {
    const url = new URL(address, location.href);
    if (url.pathname + url.search === here()) return;
    if (url.pathname !== location.pathname) scrollTo(0, 0);
    history.pushState(null, "", url);
    load();
  }

  function change(edit) {
    const url = new URL(location.href);
    url.searchParams.delete("page");
    edit(url.searchParams);
    go(url);
  }

  function refocus() {
    if (!focused || document.activeElement !== document.body) return;
    const same = (link) => link.textContent === focused.text;
    const target = focused.selector
      ? document.querySelector(focused.selector)
      : [...document.querySelectorAll("#page a")].find(same);
    target?.focus({ preventScroll: true });
  }

  function drawn(page) {
    if (!page) return load();
    if (page.asked !== asked) return;
    clearTimeout(overdue);
    document.title = `${page.title} · iosweep`;
    setProps("clock", { disabled: !page.live });
    requestAnimationFrame(() => {
      if (page.asked !== asked) return;
      for (const menu of document.querySelectorAll("select[data-chosen]")) {
        menu.value = menu.dataset.chosen;
      }
      // A link that is sent on must show these sweeps, and not the newest by then.
      const url = new URL(location.href);
      for (const [name, label] of Object.entries(page.sweeps)) {
        if (!label || url.searchParams.get(name) === label) continue;
        url.searchParams.set(name, label);
        history.replaceState(null, "", url);
      }
      refocus();
      focused = null;
      document.body.classList.remove("unreachable");
      document.body.setAttribute("aria-busy", "false");
    });
  }

  async function copy(button) {
    const code = button.previousElementSibling;
    getSelection().selectAllChildren(code); // all that can be done without HTTPS
    await navigator.clipboard?.writeText(button.dataset.copy).then(
      () => {
        button.textContent = "Copied";
        setTimeout(() => (button.textContent = "Copy"), 1500);
      },
      () => {},
    );
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([download])");
    const button = event.target.closest("button");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      go(link.href);
    } else if (button?.dataset.copy) {
      copy(button);
    } else if (button?.dataset.back !== undefined) {
      history.back();
    }
  });

  const stopOf = (slider) => JSON.parse(slider.closest("[data-stops]").dataset.stops)[slider.value];

  document.addEventListener("input", ({ target }) => {
    if (target.type !== "range") return;
    target.closest("[data-stops]").querySelector("output").textContent = stopOf(target);
    target.setAttribute("aria-valuetext", stopOf(target));
  });

  document.addEventListener("change", ({ target }) => {
    const control = target.closest("[data-setting]");
    if (!control) return;
    change((settings) => {
      for (const name of (control.dataset.clears ?? "").split(" ")) settings.delete(name);
      settings.set(control.dataset.setting, control.dataset.stops ? stopOf(target) : target.value);
    });
  });

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const { name, value } = event.target.querySelector("input");
    if (value.trim()) change((settings) => settings.append(name, value.trim()));
  });

  addEventListener("popstate", load);

  window.iosweep = { go, change };
  window.dash_clientside ??= {};
  Object.assign((window.dash_clientside.iosweep ??= {}), { drawn, ticked });
})();
