// The grid holds one page of rows. Sorting changes the address, and the server does the rest.
window.dashAgGridFunctions = {
  keepOrder: () => 0,

  sortOnServer({ api, source }) {
    if (source !== "uiColumnSorted") return;
    const sorted = api.getColumnState().filter((column) => column.sort);
    sorted.sort((a, b) => a.sortIndex - b.sortIndex);
    const names = sorted.map((column) => (column.sort === "desc" ? "-" : "") + column.colId);
    window.iosweep.change((settings) => settings.set("sort", names.join(",")));
  },

  followOnEnter({ event }) {
    if (event.key === "Enter") event.target.querySelector("a")?.click();
  },
};

window.dashAgGridComponentFunctions = {
  Link: ({ value }) => window.React.createElement("a", { href: value.href }, value.text),
};
