// Lists the sections that match the query, with the lessons first.
const KINDS = ["Lessons", "Common mistakes", "Glossary", "Reference"];
const AT_A_TIME = 5;

function add(parent, name, properties) {
  return parent.appendChild(Object.assign(document.createElement(name), properties));
}

async function showMore(list, waiting) {
  const batch = waiting.splice(0, AT_A_TIME).map((result) => result.data());
  for (const { raw_url, meta, excerpt } of await Promise.all(batch)) {
    const item = add(list, "li");
    add(item, "a", { href: raw_url, textContent: meta.title });
    if (meta.page && meta.page !== meta.title) {
      add(item, "small", { textContent: ` in ${meta.page}` });
    }
    // Pagefind escapes the excerpt, and marks the matches in it.
    add(item, "p", meta.text ? { textContent: meta.text } : { innerHTML: excerpt });
  }
}

async function search(query) {
  const pagefind = await import("../pagefind/pagefind.js");
  // A lesson prints a term in bold where it defines it.
  await pagefind.options({ ranking: { metaWeights: { title: 8, bold: 5 } } });
  const page = document.getElementById("search-results");
  let count = 0;
  for (const kind of KINDS) {
    const { results } = await pagefind.search(query, { filters: { kind } });
    if (!results.length) continue;
    count += results.length;
    add(page, "h2", { textContent: kind });
    const list = add(page, "ul");
    const more = add(page, "button", { className: "btn btn-sm", textContent: "Show more" });
    more.onclick = async () => {
      await showMore(list, results);
      more.hidden = !results.length;
    };
    await more.onclick();
  }
  return count ? `Sections found: ${count}.` : "Nothing found. Try fewer words.";
}

(async () => {
  const query = new URLSearchParams(location.search).get("q")?.trim();
  const status = document.getElementById("search-status");
  if (!query) return;
  document.querySelector(".bd-search-container input").value = query;
  status.textContent =
    location.protocol === "file:"
      ? "Search needs a web server. Run: make serve"
      : await search(query);
})();
