// Appended to a page, this uses it as a reader would, and leaves only what it saw in the document.
"use strict";

const seen = [];
addEventListener("error", event => seen.push("ERROR " + event.message));
const all = selector => [...document.querySelectorAll(selector)];
const words = node => node.innerText.replace(/\s+/g, " ").trim();

function look() {
    seen.push(...all("h1, .tile, .advice, .phase-rows .label, .lead, .note, .more, tbody tr").map(words));
    if (/NaN|undefined|Infinity|\[object/.test(document.querySelector("main").innerHTML))
        seen.push("ERROR a figure is missing");
    if (document.documentElement.scrollWidth > innerWidth)
        seen.push("ERROR the page is too wide");
}

function point(target) {
    const box = target.getBoundingClientRect();
    target.dispatchEvent(new PointerEvent("pointermove", {bubbles: true, clientX: box.left + 1, clientY: box.top + 1}));
    seen.push("tip: " + words(document.getElementById("tip")));
}

look();
for (const button of all(".choices button")) {
    button.click();
    look();
}
[...all("svg"), ...all(".rank i").slice(-1)].forEach(point);
document.querySelector("#methods th button").click();
seen.push("most called: " + words(document.querySelector("#methods tbody tr")));
document.querySelector("#methods .opener[aria-expanded=false]:enabled")?.click();
document.querySelector("#methods .more")?.click();
look();
seen.push(`cells: ${all(".rank i").length}, images: ${all("img").length}, title: ${document.title}`);
document.body.replaceChildren([...new Set(seen)].join("\n"));
