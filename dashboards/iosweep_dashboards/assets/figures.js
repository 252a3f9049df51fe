// What clicking, brushing and saving a figure do.
(() => {
  const plotOf = (name) => document.querySelector(`[data-chart="${name}"] .js-plotly-plot`);

  function trigger() {
    const { triggered, triggered_id: id } = window.dash_clientside.callback_context;
    return triggered?.length === 1 && triggered[0].value && [plotOf(id.chart), triggered[0].value];
  }

  // A trace whose `meta.opens` is the start of an address has the rest in each point's customdata.
  function clicked() {
    const [plot, click] = trigger() || [];
    const point = click?.points[0];
    const start = point && plot.data[point.curveNumber].meta?.opens;
    if (start) window.iosweep.go(start + point.customdata);
  }

  function conditions({ name, words, log }, [low, high]) {
    if (words) {
      const chosen = words.filter((_, at) => low <= at + 0.15 && at - 0.15 <= high);
      return chosen.length ? [`${name}=${chosen.join(",")}`] : [];
    }
    const plain = (value) => Number((log ? 10 ** value : value).toPrecision(5));
    return [`${name}>=${plain(low)}`, `${name}<=${plain(high)}`];
  }

  // A brush on a parallel axis becomes that column's filter, and so drives every view.
  function brushed() {
    const [plot, restyle] = trigger() || [];
    const [key, value] = Object.entries(restyle?.[0] ?? {})[0] ?? [];
    const at = key?.match(/^dimensions\[(\d+)\]\.constraintrange$/)?.[1];
    if (at === undefined) return;
    const column = plot.data[0].meta.columns[at];
    const range = [value].flat(3).filter((end) => typeof end === "number");
    window.iosweep.change((settings) => {
      settings.delete("where");
      const ends = [Math.min(...range), Math.max(...range)];
      const own = range.length ? conditions(column, ends) : [];
      const others = plot.data[0].meta.filters.filter(([name]) => name !== column.name);
      for (const text of [...others.map(([, text]) => text), ...own]) settings.append("where", text);
    });
  }

  document.addEventListener("click", ({ target }) => {
    const name = target.closest("button")?.dataset.image;
    const plot = name && plotOf(name);
    if (!plot) return;
    const size = { width: plot.clientWidth, height: plot.clientHeight, scale: 2 };
    window.Plotly.downloadImage(plot, { format: "png", filename: `iosweep-${name}`, ...size });
  });

  window.dash_clientside ??= {};
  Object.assign((window.dash_clientside.iosweep ??= {}), { brushed, clicked });
})();
