// Lays out the run that page.c wrote. Every text from the run is set as a text node, never as markup.
"use strict";

const run = JSON.parse(document.getElementById("data").textContent);
const {setting} = run;
const counters = Object.fromEntries(run.counters);
const noun = setting.dpus ? "DPU" : setting.device_kind === "node" ? "node" : "device";
const FIRST_ROWS = 15;
const RANK_SIZE = 64;

// Numbers

const sum = values => values.reduce((total, value) => total + value, 0);
const count = value => Math.round(value).toLocaleString("en-US");
const plural = (value, word, words = word + "s") => `${count(value)} ${value === 1 ? word : words}`;
const orBlank = format => value => value ? format(value) : "";

function scaled(value, units) {
    let unit = 0;
    for (; value >= 999.5 && unit < units.length - 1; unit++)
        value /= 1000;
    return `${value.toLocaleString("en-US", {maximumSignificantDigits: 3})} ${units[unit]}`;
}

const short = value => scaled(value, ["", "k", "M", "G", "T"]).trim();
const time = nanos => scaled(nanos, ["ns", "µs", "ms", "s"]);
const bytes = value => scaled(value, ["B", "kB", "MB", "GB", "TB"]);

function percent(part, whole) {
    const share = whole ? 100 * part / whole : 0;
    if (share > 0 && share < 0.05)
        return "<0.1%";
    return share >= 99.95 && share < 100 ? ">99.9%" : share.toFixed(1) + "%";
}

// Building blocks

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.flat().filter(child => child));
    return made;
}

const styled = (tag, className, ...children) => element(tag, {className}, ...children);
const mark = source => styled("span", "mark " + source, source);
const note = text => styled("p", "note", text);
const codeName = text => styled("span", "name", text);

function section(id, title, extras, ...body) {
    return element("section", {id}, styled("div", "heading", element("h2", {}, title), extras), ...body);
}

// Buttons of which one is pressed, and the box that shows the view that it chooses.
function choices(options, view, first = options[0]) {
    const box = element("div", {});
    const buttons = options.map(option => element("button", {onclick: () => choose(option)}, option.title));
    function choose(chosen) {
        buttons.forEach((button, i) => button.setAttribute("aria-pressed", options[i] === chosen));
        box.replaceChildren(...view(chosen));
    }
    choose(first);
    return [styled("div", "choices", buttons), box];
}

function withTip(target, textAt) {
    const tip = document.getElementById("tip");
    target.onpointerleave = () => tip.hidden = true;
    target.onpointermove = event => {
        tip.textContent = textAt(event) ?? "";
        tip.hidden = !tip.textContent;
        tip.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)) + "px";
        tip.style.top = Math.min(event.clientY + 14, innerHeight - tip.offsetHeight) + "px";
    };
    return target;
}

// Columns whose heights are shares of 1, as one path. The last may be cut short by `width`.
function columns(heights, width, colour, label, textAt) {
    const [chart, path] = ["svg", "path"].map(tag => document.createElementNS("http://www.w3.org/2000/svg", tag));
    const visible = height => height > 0 ? Math.max(height, 0.04) : 0;
    const steps = heights.map(height => `V${(1 - visible(height)).toFixed(3)}h1`);
    path.setAttribute("d", `M0 1${steps.join("")}V1z`);
    path.style.fill = `var(--${colour})`;
    const attributes = {viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", role: "img", "aria-label": label};
    Object.entries(attributes).forEach(([key, value]) => chart.setAttribute(key, value));
    chart.append(path);
    return withTip(chart, event => {
        const box = chart.getBoundingClientRect();
        const index = Math.floor((event.clientX - box.left) / box.width * width);
        return heights[index] === undefined ? null : textAt(index);
    });
}

function shareBar(part, whole) {
    const bar = element("i", {});
    bar.style.width = 100 * part / whole + "%";
    return [percent(part, whole), styled("span", "share", bar)];
}

// Sorts by a click on a column of numbers. The `parts` of a row open beneath it.
function table(fields, rows, order) {
    const box = element("div", {});
    let limit = FIRST_ROWS;
    const redraw = change => event => {
        const focus = event.currentTarget.name;
        change();
        draw();
        box.querySelector(`button[name="${focus}"]`)?.focus({preventScroll: true});
    };
    const button = (name, className, change, ...children) =>
        element("button", {name, className, onclick: redraw(change)}, ...children);
    const sorted = list => list.slice().sort((a, b) => (b[order] ?? 0) - (a[order] ?? 0));
    function heading(field, i) {
        const cell = field.format
            ? element("th", {}, button("field" + i, "", () => order = field.key, field.title))
            : styled("th", "text", field.title);
        if (field.format && field === fields.find(other => other.key === order))
            cell.setAttribute("aria-sort", "descending");
        return cell;
    }
    function opener(row, content) {
        const made = button("row" + rows.indexOf(row), "opener", () => row.open = !row.open, content);
        made.disabled = row.parts.length === 0;
        made.setAttribute("aria-expanded", Boolean(row.open));
        return made;
    }
    const cell = (row, field, i) => field.format
        ? element("td", {}, field.format(row[field.key] ?? 0))
        : styled("td", "text", i === 0 && row.parts ? opener(row, field.show(row)) : field.show(row));
    const line = (row, className) => styled("tr", className, fields.map((field, i) => cell(row, field, i)));
    function draw() {
        const lines = sorted(rows).slice(0, limit).flatMap(
            row => [line(row, ""), ...sorted(row.open ? row.parts : []).map(part => line(part, "part"))]);
        const grid = element("table", {}, element("thead", {}, element("tr", {}, fields.map(heading))),
                             element("tbody", {}, lines));
        const more = button("more", "more", () => limit *= 10, `Show more of the ${count(rows.length)}`);
        box.replaceChildren(styled("div", "scroll", grid), rows.length > limit ? more : "");
    }
    draw();
    return box;
}

// The summary

function tile(title, sources, figure, detail) {
    return styled("div", "tile", styled("div", "label", element("span", {}, title), sources.map(mark)), element("b", {}, figure), detail);
}

function tiles() {
    const [host, ...onDevices] = run.whole.totals;
    const moved = counters.bytes_to_device + counters.bytes_from_device;
    return styled("div", "tiles",
        tile("Host", ["measured"], time(host), "outside the devices' work"),
        tile("Devices", setting.simulated ? ["simulated", "modelled"] : ["measured"], time(sum(onDevices)),
             `${percent(onDevices.at(-1), sum(onDevices))} of it computing`),
        counters.offloaded_nests > counters.calls
            ? tile("Offloaded nests", [], count(counters.offloaded_nests), launches())
            : tile("Remote calls", [], count(counters.calls), launches()),
        tile("Traffic", [], bytes(moved),
             `${bytes(counters.bytes_to_device)} out, ${bytes(counters.bytes_from_device)} back`));
}

function launches() {
    const nests = counters.offloaded_nests;
    return (nests && nests <= counters.calls ? `and ${plural(nests, "nest")}, ` : "") +
        `in ${plural(counters.launches, "launch", "launches")}`;
}

function adviceSection() {
    const items = run.advice.map(({finding, remedy, section: id}) => styled("p", "advice",
        element("b", {}, finding), remedy, " ", element("a", {href: "#" + id}, "Details")));
    return section("advice", "Advice", [],
        items.length ? items : styled("p", "faint", "Nothing in the counters calls for a change."));
}

// The timeline

const phases = [
    {title: "Host", colour: "host", source: "measured"},
    {title: "Loading code", colour: "load", source: "modelled"},
    {title: "Transfers", colour: "transfer", source: "modelled"},
    {title: "Launches", colour: "launch", source: "modelled"},
    {title: "Compute", colour: "compute", source: "simulated"},
].map((phase, index) => ({...phase, index, source: setting.simulated ? phase.source : "measured"}))
 .filter(phase => setting.simulated || phase.colour !== "launch");

function axis(end) {
    const power = 10 ** Math.floor(Math.log10(Math.max(end / 8, 1)));
    const step = [1, 2, 5, 10].map(factor => factor * power).find(size => end / size <= 8);
    const ticks = styled("div", "axis");
    for (let at = 0; at < 0.94 * end; at += step) {
        ticks.append(element("span", {}, at ? time(at) : "0"));
        ticks.lastChild.style.left = 100 * at / end + "%";
    }
    return ticks;
}

function phaseRows({line, shown}) {
    const end = sum(line.totals);
    const tipAt = i => [`At ${time(i * line.bucket_nanos)}, for ${time(sum(line.buckets[i]))}`,
        ...shown.map(({title, index}) => `${title}: ${percent(line.buckets[i][index], sum(line.buckets[i]))}`)].join("\n");
    const row = ({title, colour, source, index}) => [
        styled("div", "label", title, mark(source)),
        columns(line.buckets.map(bucket => bucket[index] / sum(bucket)), end / line.bucket_nanos || 1, colour,
                `${title} over time`, tipAt),
        styled("div", "total", time(line.totals[index]), styled("span", "faint", percent(line.totals[index], end))),
    ];
    return [styled("div", "phase-rows", shown.flatMap(row), axis(end))];
}

function timelineSection() {
    const [buttons, box] = choices([{title: "Whole run", line: run.whole, shown: phases},
                                    {title: "Without the host", line: run.without_host, shown: phases.slice(1)}], phaseRows);
    const method = setting.simulated
        ? `The simulator's own time is replaced by the time that DPUs would take; the run really took ${time(setting.wall_nanos)}.`
        : "Compute includes starting the devices and waiting for them.";
    return section("timeline", "Timeline", [buttons], box,
        note(`Height is the share of each moment. The host's time includes compiling for the devices. ${method}`));
}

// The load on each device

const measures = [
    {title: "Cycles", key: "cycles", format: short, unit: " cycles"},
    {title: "DMAs", key: "dma_count", format: short, unit: " DMAs"},
    {title: "Calls", key: "calls", format: count, unit: " calls"},
    {title: "Launches", key: "launches", format: count, unit: " launches"},
    {title: "Traffic", key: "bytes", format: bytes, unit: ""},
].filter(({key}) => run.devices.some(device => device[key] > 0));

function describeDevice(number) {
    const title = `${noun} ${number}` + (setting.dpus ? `, rank ${Math.floor(number / RANK_SIZE)}` : "");
    return [title, ...measures.map(({title: name, key, format}) => `${name}: ${format(run.devices[number][key])}`)].join("\n");
}

function deviceMap(values, most) {
    const rankCount = Math.ceil(values.length / RANK_SIZE);
    const map = styled("div", rankCount > 4 ? "ranks dense" : "ranks");
    map.style.gridTemplateColumns = `repeat(${rankCount === 1 ? 1 : Math.max(4, Math.ceil(Math.sqrt(2.5 * rankCount)))}, 1fr)`;
    values.forEach((value, number) => {
        if (number % RANK_SIZE === 0) {
            map.append(styled("div", "rank"));
            map.lastChild.style.gridTemplateColumns = `repeat(${rankCount === 1 ? 16 : 8}, 1fr)`;
        }
        const cell = element("i", {number});
        cell.style.background = `color-mix(in oklab, var(--compute) ${value ? 6 + 94 * value / most : 0}%, var(--well))`;
        map.lastChild.append(cell);
    });
    return withTip(map, ({target}) => target.number === undefined ? null : describeDevice(target.number));
}

function loadView({title, key, format, unit}) {
    const values = run.devices.map(device => device[key]);
    const order = values.map((_, number) => number).sort((a, b) => values[b] - values[a]);
    const most = values[order[0]];
    const mean = sum(values) / values.length;
    const idle = values.filter(value => value === 0).length;
    const meanLine = styled("div", "mean", element("span", {}, "mean " + format(mean)));
    meanLine.style.bottom = 100 * mean / most + "%";
    const bars = columns(order.map(number => values[number] / most), values.length, "compute",
                         `${title}, busiest first`, i => describeDevice(order[i]));
    return [
        styled("p", "lead", `The busiest, ${noun} ${order[0]}, had ${format(most)}${unit}: `,
               element("b", {}, `${(most / mean).toFixed(2)} times the mean`),
               idle ? `. ${count(idle)} of ${count(values.length)} had none.` : "."),
        styled("div", "load",
            element("div", {}, element("h3", {}, values.length > RANK_SIZE ? "By number, in groups of 64" : "By number"),
                    deviceMap(values, most), styled("div", "legend", "0", element("i", {}), format(most) + unit)),
            element("div", {}, element("h3", {}, "Busiest first"), styled("div", "sorted", bars, meanLine))),
    ];
}

function loadSection() {
    if (run.devices.length < 2 || measures.length === 0)
        return null;
    const [buttons, box] = choices(measures, loadView);
    return section("load", `Load on the ${noun}s`, [setting.simulated && mark("simulated"), buttons], box);
}

// Methods and lines

const costs = ["cycles", "instructions", "dma_count", "dma_bytes"];
const totalCosts = list => Object.fromEntries(costs.map(key => [key, sum(list.map(item => item[key]))]));

function methodRows() {
    const rows = run.methods.filter(method => method.is_java).map(method => ({
        ...totalCosts(method.lines),
        label: method.name,
        calls: method.single_calls + method.batched_calls,
        single_calls: method.single_calls,
        parts: (method.lines.some(({line}) => line) ? method.lines : []).map(line => ({...line, label: line.line ? (method.file ? method.file + ":" : "line ") + line.line : "no line"})),
    }));
    const others = run.methods.filter(method => !method.is_java)
                              .map(method => ({...totalCosts(method.lines), label: method.name}));
    const busiest = rows.reduce((best, row) => row.cycles > best.cycles ? row : best, {cycles: 0});
    busiest.open = busiest.parts?.length <= FIRST_ROWS;
    return others.length ? [...rows, {...totalCosts(others), label: "(Situ's runtime)", parts: others}] : rows;
}

function methodsSection() {
    const rows = methodRows();
    const cycles = totalCosts(rows).cycles;
    if (rows.length === 0)
        return null;
    const fields = [{title: "Method", show: row => codeName(row.label)}];
    if (counters.calls > 0)
        fields.push({title: "Remote calls", key: "calls", format: orBlank(count)},
                    {title: "Unbatched", key: "single_calls", format: orBlank(count)});
    if (cycles === 0)
        return section("methods", "Methods", [], table(fields, rows, "calls"),
            note("Only simulated DPUs give cycles by method and line: use --device sim."));
    fields.push({title: "Cycles", key: "cycles", format: orBlank(short)},
                {title: "Share", key: "cycles", format: orBlank(value => shareBar(value, cycles))},
                {title: "Instructions", key: "instructions", format: orBlank(short)},
                {title: "DMAs", key: "dma_count", format: orBlank(short)},
                {title: "DMA bytes", key: "dma_bytes", format: orBlank(bytes)});
    return section("methods", "Methods and lines", [mark("simulated")], table(fields, rows, "cycles"),
        note(setting.interpreted
            ? "The interpreter's work counts as the runtime's. Use --engine compiler to see it by method and line."
            : "Each row is its own code, without what it calls, summed over the DPUs. Tasklets that run together share their cycles."));
}

// Loop nests and the cache

function nestsSection() {
    const fields = [
        {title: "Loop", show: nest => codeName(nest.place)},
        {title: "Ran on", show: nest => nest.offloaded ? styled("span", "side offloaded", noun + "s") : styled("span", "side", "host")},
        {title: "Why", show: nest => nest.reason},
        {title: "Remedy", show: nest => nest.remedy},
        {title: "Moved", key: "bytes_moved", format: orBlank(bytes)},
        {title: "Decided", key: "runs", format: orBlank(count)},
        {title: "If on the host", key: "bytes_on_host", format: orBlank(bytes)},
        {title: "If offloaded", key: "bytes_offloaded", format: orBlank(bytes)},
    ];
    return run.nests.length === 0 ? null : section("nests", "Loop nests", [], table(fields, run.nests, "bytes_moved"),
        note("“Moved” is measured. The last two columns are the traffic that was estimated for each choice, summed over the times that it was decided."));
}

function cacheSection() {
    const {cache_hits: hits, cache_misses: misses} = counters;
    if (hits + misses === 0 && run.caches.length === 0)
        return null;
    const fields = [
        {title: "Array", show: cache => codeName(cache.name)},
        {title: "Misses", key: "misses", format: count},
        {title: "Read ahead", key: "readaheads", format: count},
        {title: "Of those used", key: "readaheads_used", format: count},
        {title: "Writes", key: "writes", format: count},
        {title: "Flushes", key: "flushes", format: count},
        {title: "Messages", key: "messages", format: count},
        {title: "Read", key: "bytes_read", format: bytes},
        {title: "Written", key: "bytes_written", format: bytes},
    ];
    return section("cache", "Cache", [],
        hits + misses > 0 && styled("p", "lead", `The host read remote data ${plural(hits + misses, "time")}: `,
            element("b", {}, `${percent(hits, hits + misses)} hits`), `, and ${plural(misses, "miss", "misses")}.`),
        run.caches.length > 0 && table(fields, run.caches, "messages"));
}

function countersSection() {
    const rows = run.counters.filter(([, value]) => value > 0).map(([name, value]) => element("tr", {},
        styled("td", "text", codeName(name)), element("td", {}, count(value))));
    return section("counters", "Counters", [],
        element("details", {}, element("summary", {}, "The exact figures, as --stats writes them"), element("table", {}, rows)));
}

function page() {
    const sections = [adviceSection(), timelineSection(), loadSection(), methodsSection(), nestsSection(),
                      cacheSection(), countersSection()].filter(part => part);
    const devices = plural(run.devices.length, (setting.simulated ? "simulated " : "") + noun);
    document.title = `${setting.program} · Situ report`;
    document.querySelector("main").replaceChildren(
        element("header", {},
            element("div", {}, element("h1", {}, setting.program),
                    styled("p", "faint", `Situ ${setting.version} · --device ${setting.device_kind} · ${devices}`)),
            element("nav", {}, sections.map(({id}) => element("a", {href: "#" + id}, id[0].toUpperCase() + id.slice(1))))),
        setting.incomplete ? styled("p", "advice", "The host ran out of memory, so parts of the run are missing here.") : "",
        tiles(), ...sections);
}

page();
