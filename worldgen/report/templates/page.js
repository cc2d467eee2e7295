"use strict";
// Text from a run reaches the page only through textContent.

const byId = (id) => document.getElementById(id);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function fill(id, children) {
  byId(id).replaceChildren(...children);
  byId(id).parentElement.hidden = children.length === 0;
}
