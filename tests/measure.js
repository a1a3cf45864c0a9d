// What a reader sees of the report in a window.
window => {
  const document = window.document;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter(one => one.offsetWidth);
  const words = element => {
    const found = [], walker = document.createTreeWalker(element, 4 /* text */);
    while (walker.nextNode()) {
      for (const word of walker.currentNode.data.matchAll(/\S+/g)) {
        const range = document.createRange(), box = () => range.getBoundingClientRect();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        const rows = new Set([...range.getClientRects()].map(part => part.top)).size;
        found.push({text: word[0], left: box().left, right: box().right, top: box().top, rows});
      }
    }
    return found;
  };
  const isWhole = element => {
    const card = element.closest(".card").getBoundingClientRect();
    return words(element).every(word => word.rows == 1 && word.left >= card.left && word.right <= card.right);
  };
  const named = cell => window.getComputedStyle(cell, "::before").content == "none" ? "" : cell.dataset.name + " ";
  const total = document.querySelectorAll(".totals b")[1];
  total.textContent = "1,234,567,890";  // as a large corpus has
  return {
    width: document.documentElement.scrollWidth,
    narrowestText: Math.min(...all(".text").map(text => text.offsetWidth)),
    background: window.getComputedStyle(document.body).backgroundColor,
    injected: document.querySelectorAll("script, i, .x").length,
    body: document.body.innerText,
    brokenFigures: all(".totals b, .funnel td, td.n").filter(cell => !isWhole(cell)).map(cell => cell.innerText),
    rows: all("tr").map(row => all("td, th", row).map(cell => named(cell) + cell.innerText).filter(Boolean)),
    samples: all("details").map(part => [
      part.querySelector("summary b")?.innerText,
      all(".sample", part).map(sample => all(".text", sample).map(text => text.innerText)),
    ]),
    lines: all(".text p").map(words),
  };
}
