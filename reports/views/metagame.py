"""What `metagame` found: the ways to play, their lists and matrix, and what each change does to them."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from evenhand.experiments.metagame import phrases
from evenhand.experiments.metagame.judging import EQUILIBRIUM, Meta
from evenhand.experiments.metagame.metagame import Candidate, Metagame, player_file, stem_of
from evenhand.reports.charts import figures, panels
from evenhand.reports.charts.panels import Facet
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding, Subject
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import listing, some

HARDLY_ANY = 0.05  # of the equilibrium's players
NOTABLE_SHIFT = 0.1  # of them
MOST_ITEMS = 40  # in a table
MOST_BARS = 16
TOLD = 4  # of those that rise, and of those that fall
LOOKS = {"before": ("#E69F00", "^"), "after": ("#0072B2", "o")}


def view(found: Metagame) -> View:
    names = found.metadata.named("item")
    said = [Finding(text, "ways", 0) for text in _about(found, found, names)]
    sections = sections_of(found, found, names)
    frames = _frames(found, names, 0)
    for number, one in enumerate(found.candidates, 1):
        said += [Finding(text, f"change-{number}", 0) for text in _changed(found, one, names | one.item_names)]
        sections.append(_before_and_after(found, one, names | one.item_names, number))
        sections += sections_of(found, one, one.item_names, number, one.name)
        frames |= _frames(one, one.item_names, number)
    if found.written:
        whole = found.name_of(player_file(EQUILIBRIUM, 0))
        text = f"The folder has each way's player beside its sheet, and the equilibrium as {whole}. Seat one with -s."
        sections.append(Section("players", "The players", [text]))
    intro = "The ways to play that a league of learners found. All figures are from fresh games."
    return View("Metagame", found, intro, said, sections, frames, found.command, found.partial)


def _about(found: Metagame, meta: Meta, names: Mapping[str, str]) -> Iterator[str]:
    yield phrases.shape(meta, found.metadata)
    for way in (one for one in meta.ways if one.holds_up):
        share = f"{way.share:.0%} of the equilibrium" if way.share else "nearly as good"
        yield f"{phrases.title(way, found.metadata)}, {share}: {way.about[0].lower()}{way.about[1:]}"
    sound = [way for way in meta.ways if way.holds_up]
    takers = {item: sum(item in way.items for way in sound) for item in meta.item_shares}
    if len(sound) > 1 and (shared := [names[item] for item, count in takers.items() if count == len(sound)]):
        yield f"Every way that holds up takes {some(shared)}."
    if unused := [names[item] for item, count in takers.items() if not count and meta.item_shares[item] < HARDLY_ANY]:
        yield f"No way that holds up has much use for {some(unused, 'or')}."
    yield from (one.text for one in findings.unfinished({"the games between ways": meta.unfinished}, "ways"))
    yield _settling(found, meta)


def _settling(found: Metagame, meta: Meta) -> str:
    assert meta.challenger_gain
    objective = found.metadata.objective
    gain = objective.gain_digits([meta.challenger_gain]).signed_with_margin(meta.challenger_gain)
    challenger = f"the last challenger gained {gain}{objective.gain_suffix} on the equilibrium"
    if meta.settled:
        return f"The search has settled: {challenger}. A plan that nobody tried may still beat it."
    return f"The search has not settled: {challenger}. There may be more to find, with --effort {2 * found.effort:g}."


def _changed(found: Metagame, one: Candidate, names: Mapping[str, str]) -> Iterator[str]:
    before, after = ({way.name: way.share for way in meta.ways} for meta in (found, one))
    shape = phrases.shape(one, found.metadata)
    yield f"With {one.name}, {shape[0].lower()}{shape[1:]}"
    parts = []
    for what, old, new, shown in (("Ways", before, after, {}), ("Items", found.item_shares, one.item_shares, names)):
        shifts = _shifts(old, new)
        for verb, sign in (("fall", -1), ("rise", 1)):
            moved = [key for key, shift in shifts.items() if sign * shift >= NOTABLE_SHIFT]
            steps = [f"{shown.get(key, key)} ({old.get(key, 0):.0%} to {new.get(key, 0):.0%})" for key in moved]
            rest = [f"{len(steps) - TOLD} more"] if len(steps) > TOLD else []
            parts += [f"{what} that {verb}: {listing([*steps[:TOLD], *rest])}."] if steps else []
    yield from parts or ["No way or item gains or loses a tenth of the equilibrium."]
    if not one.settled:
        yield _settling(found, one).replace("The search", f"With {one.name}, the search")


def _shifts(old: Mapping[str, float], new: Mapping[str, float]) -> dict[str, float]:
    shifts = {key: new.get(key, 0) - old.get(key, 0) for key in {**old, **new}}
    return dict(sorted(shifts.items(), key=lambda pair: -abs(pair[1])))


def sections_of(found: Subject, meta: Meta, names: Mapping[str, str], change: int = 0, name: str = "") -> list[Section]:
    metadata = found.metadata
    objective = metadata.objective
    mark, under = (f"-{change}", f", with {name}") if change else ("", "")
    is_told = isinstance(found, Metagame) and not change  # by the findings, of the ways that hold up
    titles = {way.name: phrases.title(way, metadata) for way in meta.ways}
    digits = objective.digits(way.score for way in meta.ways)
    rows = {
        titles[way.name]: {
            "Share": f"{way.share:.0%}",
            objective.heading: digits.with_margin(way.score),
            "Holds up": "yes" if way.holds_up else "no",
        }
        for way in meta.ways
    }
    where = "at a table of its own" if metadata.cooperative else "against the equilibrium"
    text = [f"Share is of the equilibrium: the mix that no way has an edge on. {objective.heading} is {where}."]
    text += [f"{titles[way.name]}: {way.about}" for way in meta.ways if not (is_told and way.holds_up)]
    scores = {titles[way.name]: way.score for way in meta.ways}
    fair = metadata.fair_share(2 if any(way.faction for way in meta.ways) else found.setup.players)
    label = f"{objective.heading}, {where}"
    colours = figures.colours_of(titles.values())
    draw = partial(figures.estimates, scores, label, (fair, "fair share") if fair else None, colours, objective.unit)
    charts = [Chart(f"ways{mark}", f"Bar chart of how each way does {where}.", draw)]
    shown = [tables.text(rows, "Way")]
    if any(meta.matrix.values()):
        cells = {titles[a]: {titles[b]: meta.matrix[a].get(b, Estimate()) for b in titles} for a in titles}
        values = {a: {b: one.value for b, one in row.items()} for a, row in cells.items()}
        draw = partial(figures.heatmap, values, ("Against", ""), objective.unit, metadata.fair_share(2))
        charts.append(Chart(f"matrix{mark}", "Heatmap of how each way does against each other one.", draw))
        even = objective.brief_digits(one for row in meta.matrix.values() for one in row.values())
        brief = {a: {b: even.value(one) if a != b else "" for b, one in row.items()} for a, row in cells.items()}
        shown.append(tables.text(brief, "Row against column"))
    return [
        Section(f"ways{mark}", f"The ways to play{under}", text, charts, shown),
        *_takings(meta, names, titles, mark, under),
    ]


def _takings(meta: Meta, names: Mapping[str, str], titles: Mapping[str, str], mark: str, under: str) -> list[Section]:
    taken = [item for item in meta.item_shares if any(item in way.items for way in meta.ways)]
    taken = sorted(taken, key=lambda item: -meta.item_shares[item])[: None if meta.builds_decks else MOST_ITEMS]
    if not taken:
        return []
    rows = {
        names[item]: {titles[way.name]: way.items.get(item, "") for way in meta.ways}
        | {"Share": f"{meta.item_shares[item]:.0%}"}
        for item in taken
    }
    shares = {
        names[item]: Estimate(value=meta.item_shares[item]) for item in taken[:MOST_BARS] if meta.item_shares[item]
    }
    draw = partial(figures.estimates, shares, "Players who take it")
    chart = Chart(f"takings{mark}", "Bar chart of the share of the equilibrium's players who take each item.", draw)
    what = "each way's whole list" if meta.builds_decks else "what each way takes in one typical game"
    text = f"The copies in {what}. Share is that of the equilibrium's players who take the item."
    title = "The lists" if meta.builds_decks else "What they take"
    return [
        Section(f"takings{mark}", f"{title}{under}", [text], [chart] if shares else [], [tables.text(rows, "Item")])
    ]


def _before_and_after(found: Metagame, one: Candidate, names: Mapping[str, str], number: int) -> Section:
    ways = [{way.name: way.share for way in meta.ways} for meta in (found, one)]
    items = [{names[item]: share for item, share in meta.item_shares.items()} for meta in (found, one)]
    facets, shown = [], []
    for what, (old, new) in (("Way", ways), ("Item", items)):
        moved = [key for key, shift in _shifts(old, new).items() if what == "Way" or abs(shift) >= HARDLY_ANY]
        rows = {key: {"before": old.get(key, 0), "after": new.get(key, 0)} for key in moved[:MOST_BARS]}
        if rows:
            dots = {key: {side: Estimate(value=share) for side, share in row.items()} for key, row in rows.items()}
            facets.append(Facet(f"{what}s, by share of the equilibrium", dots, "%"))
            cells = {key: {side.title(): f"{share:.0%}" for side, share in row.items()} for key, row in rows.items()}
            shown.append(tables.text(cells, what))
    edits = [f"{edit.key} from {' to '.join(edit.words)}" for edit in one.edits]
    text = [f"Changed: {some(edits)}."] if edits else []
    text.append("A share is one search's answer. Where ways are nearly equal, another seed can move it a lot.")
    alt = "Each way's and item's share of the equilibrium, before and after."
    chart = Chart(f"change-{number}", alt, partial(panels.stacked, facets, LOOKS), is_tall=True)
    return Section(f"change-{number}", f"Before and after {one.name}", text, [chart], shown)


def _frames(meta: Meta, names: Mapping[str, str], change: int) -> dict[str, pd.DataFrame]:
    prefix = f"change-{change}-" if change else ""
    pairs = (({"way": one, "against": other}, cell) for one, row in meta.matrix.items() for other, cell in row.items())
    frames = {
        f"{prefix}ways": tables.tidy(({"way": one.name, "share": one.share}, one.score) for one in meta.ways),
        f"{prefix}matrix": tables.tidy(pairs, "way", "against"),
    }
    if meta.item_shares:
        shares = [(item, names[item], share) for item, share in meta.item_shares.items()]
        frames[f"{prefix}items"] = pd.DataFrame(shares, columns=["item", "name", "share"])
    for way in (one for one in meta.ways if one.items):
        copies = [(item, names[item], count) for item, count in way.items.items()]
        frames[stem_of(way.name, change)] = pd.DataFrame(copies, columns=["item", "name", "copies"])
    return frames
