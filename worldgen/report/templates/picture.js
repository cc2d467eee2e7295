// Lights up the links of one action or predicate.

function highlightLinks(picture) {
  function show(chosen) {
    const [side, name] = Object.entries(chosen)[0] ?? [];
    for (const link of picture.querySelectorAll("path")) {
      link.classList.toggle("faint", side !== undefined && link.dataset[side] !== name);
    }
  }
  for (const label of picture.querySelectorAll("text")) {
    for (const type of ["mouseenter", "focus"]) label.addEventListener(type, () => show(label.dataset));
    for (const type of ["mouseleave", "blur"]) label.addEventListener(type, () => show({}));
  }
}

document.querySelectorAll("svg.picture").forEach(highlightLinks);
