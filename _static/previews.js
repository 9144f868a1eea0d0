// Show a statement beside a link to it, while the mouse or the keyboard's focus is on the link.
{
  const MARGIN = 8;
  const LINKS = "main a[href*='#']:not(.headerlink), main [data-says]";
  const boxes = new Map();
  let wanted, shown, timer;

  // A proof's own claim has no place in the index, so the reason that names it carries it.
  const statementOf = async (link) => {
    if (link.dataset.says) return link.dataset.says;
    const { statements, facts } = await Finding.index();
    return [...statements, ...facts].find(
      ({ page, id }) => link.hash === `#${id}` && link.pathname === `${Finding.root.pathname}${page}.html`,
    );
  };

  const boxFor = async (link) => {
    const statement = await statementOf(link);
    if (!statement?.preview && !link.dataset.says) return null;
    if (!boxes.has(statement)) {
      const box = document.createElement("div");
      Object.assign(box, { id: "preview", className: "bd-article", popover: "manual" });
      box.setAttribute("role", "tooltip");
      if (statement.preview) box.innerHTML = statement.preview;
      else box.append(Proofs.drawn(JSON.parse(statement)));
      boxes.set(statement, box);
    }
    return boxes.get(statement);
  };

  // Under the link if it fits there, and otherwise on the side with more room.
  const place = () => {
    if (!shown) return;
    const { link, box } = shown;
    const { top, bottom, left } = link.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const [above, below] = [top - 2 * MARGIN, clientHeight - bottom - 2 * MARGIN];
    const isBelow = box.scrollHeight < below || below > above;
    box.style.maxHeight = `${isBelow ? below : above}px`;
    box.style.top = `${isBelow ? bottom + MARGIN : top - MARGIN - box.offsetHeight}px`;
    box.style.left = `${Math.max(Math.min(left, clientWidth - box.offsetWidth - MARGIN), MARGIN)}px`;
    box.style.visibility = bottom < 0 || top > clientHeight ? "hidden" : "";
    // Tab enters the box only if there is more to scroll to.
    box.tabIndex = box.scrollHeight > box.clientHeight ? 0 : -1;
  };

  const hide = () => {
    if (!shown) return;
    const { link, box } = shown;
    shown = null;
    link.removeAttribute("aria-describedby");
    box.remove();
  };

  const show = async (link) => {
    const box = link && (await boxFor(link));
    await Finding.ready();
    if (link !== wanted || link === shown?.link) return;
    hide();
    if (!box) return;
    shown = { link, box };
    link.after(box);
    link.setAttribute("aria-describedby", box.id);
    box.showPopover();
    place();
    if (!box.querySelector("mjx-container")) await Finding.typeset(box);
    place();
  };

  // The delay lets the mouse pass over a link, or cross from it to the box.
  const attend = (element) => {
    const isInside = shown?.box.contains(element);
    const link = isInside ? shown.link : (element?.closest(LINKS) ?? null);
    if (link === wanted) return;
    wanted = link;
    clearTimeout(timer);
    timer = setTimeout(show, 200, link);
  };

  // "pointerover" would also fire when Tab scrolls the page.
  addEventListener("pointermove", (e) => e.pointerType === "mouse" && e.buttons === 0 && attend(e.target));
  addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && attend(target));
  addEventListener("focusout", ({ relatedTarget }) => shown?.box.contains(relatedTarget) || attend(null));
  // A tap follows a link. But the first tap on a reason shows it, so that she keeps her place in the proof.
  let isFinger = false;
  addEventListener("pointerdown", (e) => (isFinger = e.pointerType !== "mouse"));
  addEventListener("click", (event) => {
    const { target } = event;
    if (shown?.box.contains(target)) return;
    const reason = target.closest(".proof-reason") && target.closest(LINKS);
    if (reason && (reason.dataset.says || (isFinger && event.detail && reason !== shown?.link))) {
      event.preventDefault();
      return show((wanted = reason));
    }
    wanted = null;
    hide();
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    if (shown?.box.contains(document.activeElement)) shown.link.focus();
    clearTimeout(timer);
    hide();
  });
  addEventListener("scroll", place, { passive: true });
  addEventListener("resize", place);
}
