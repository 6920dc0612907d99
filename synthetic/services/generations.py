"""Generated datasets. Each is an ordinary dataset version, which says how it was made."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from io import BytesIO
from pathlib import PurePath
from typing import Any

import pandas as pd
from django.http import FileResponse
from django.utils.translation import gettext as _

from experimenter import selectors as experiments
from experimenter.core import tables
from experimenter.core.analyses.reproduction import library_versions
from experimenter.core.observations.shaping import as_shaped
from experimenter.core.observations.weights import refuse_unless_recorded
from experimenter.core.tables import marks, values
from experimenter.models import DatasetVersion, Run, Upload
from experimenter.services import datasets, runs
from fairbridge.models import Plan
from fairbridge.selectors import latest_plan
from fbd_engine import access, downloads, files, progress, titles
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import jobs, ledger
from synthetic import selectors
from synthetic.core import assessing, declared, writing
from synthetic.core.generating import Generated, Recipe, generate, resolved
from synthetic.core.learning import Learned, people, undecided
from synthetic.core.samples import Sample
from synthetic.core.sources import Census, Source
from synthetic.models import Generation, GenerationResult


def is_learnable(dataset: DatasetVersion) -> bool:
    is_open = dataset.is_plain and not dataset.has_custodian
    return is_open and selectors.has_two_outcomes(dataset) and "learned_from" not in dataset.summary


def start_generation(
    project: Project,
    *,
    actor: User,
    recipe: Recipe,
    source: DatasetVersion | None = None,
    scenario: str = "",
    identifiers: Sequence[str] = (),
) -> Generation:
    """A recipe that the table cannot meet is refused at once, as far as its counts can tell."""
    access.require(actor, project, access.Right.EDIT)
    cycle = project.current_cycle()
    progress.require_reached(cycle, Phase.DEVELOPMENT)
    if bool(source) == bool(scenario):
        raise InputError(_("Give either a dataset to learn from or a scenario."), field="source")
    if source and source not in experiments.datasets(cycle):
        raise InputError(_("Choose the latest version of one of this cycle's datasets."), field="source")
    if source and source.has_custodian:
        raise InputError(
            _("Generated rows could give away the groups that a custodian keeps."), field="source"
        )
    if source:
        refuse_unless_recorded(source.as_roles(), "generator")
    if source and not is_learnable(source):
        raise InputError(
            _("Only a dataset with several groups, and outcomes that are favourable or not, can be learned."),
            field="source",
        )
    if recipe.only is not None:
        raise InputError(_("Rows of one group alone can only top up a run."), field="only")
    generation = Generation(source=source, scenario=scenario, identifiers=list(identifiers))
    _columns(generation, latest_plan(cycle))
    census: Census
    if source:
        shaped = datasets.shaped(source, also=[])
        census = Census(people(shaped.frame, shaped.roles), shaped.roles)
    else:
        census = declared.Declared(declared.shipped(scenario))
    return _enqueue(project, generation, resolved(census, recipe), actor)


def start_top_up(
    project: Project, run: Run, *, actor: User, group: object, rows: int, seed: int = 0
) -> Generation:
    """Generates more rows of one group from the run's training rows alone, and runs it again with them."""
    access.require(actor, project, access.Right.EDIT)
    if problem := obstacle_to_topping_up(project.current_cycle(), run):
        raise Blocked(problem)
    recipe = Recipe("faithful", rows, seed, only=group or [])
    census = Census(_training_rows(run), runs.experiment_of(run).roles)
    return _enqueue(
        project, Generation(source=run.dataset, run=run, identifiers=[]), resolved(census, recipe), actor
    )


def obstacle_to_topping_up(cycle: Cycle, run: Run) -> str | None:
    if run.is_outside_system:
        return _("Only a model that is trained here can be topped up.")
    if run.dataset.has_custodian:
        return _("Generated rows could give away the groups that a custodian keeps.")
    if run.top_up_id:
        return _("This run is already topped up. Start from the run without generated rows.")
    return runs.obstacle_to_nominating(cycle, run)


def _enqueue(project: Project, generation: Generation, recipe: Recipe, actor: User) -> Generation:
    generation.recipe = asdict(recipe)
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEVELOPMENT)
        same = {
            name: getattr(generation, name) for name in ("source", "scenario", "run", "recipe", "identifiers")
        }
        if earlier := Generation.objects.filter(cycle=cycle, **same, job__state__in=Job.ACTIVE).first():
            return earlier
        generation.job = jobs.start(
            cycle,
            actor=actor,
            kind="generation",
            title=titles.in_english(generation),
            link=project.url("generation", generation.pk),
            arguments={"generation": str(generation.pk)},
        )
        ledger.log(
            cycle,
            actor,
            "generation.started",
            generation,
            title=titles.in_english(generation),
            phase=Phase.DEVELOPMENT,
        )
    return generation


def download(generation: Generation, *, actor: User, with_mark: bool) -> FileResponse:
    """Without the mark's column, it is the stored file, with the source's columns alone."""
    project, upload = generation.cycle.project, generation.result.dataset.upload
    if not with_mark:
        return downloads.stored(upload, actor=actor)
    access.require(actor, project, access.Right.ROWS)
    data = writing.as_bytes(marks.marked(datasets.read(upload, generation.result.dataset.as_layout()).frame))
    return downloads.made(project, data, actor=actor, name=upload.download_name, holds_rows=True)


def _training_rows(run: Run) -> Sample:
    from experimenter.core.training.studies import Study

    study = Study(runs.frame_of(run), runs.experiment_of(run))
    rows = study.real.take(study.split.train)
    return Sample(rows.frame, undecided(rows.cases))


def _source(generation: Generation) -> Source:
    seed, dataset = generation.recipe["seed"], generation.source
    if dataset is None:
        return declared.Declared(declared.shipped(generation.scenario))
    if run := generation.run:
        return Learned(_training_rows(run), runs.experiment_of(run).roles, seed=seed)
    shaped = datasets.shaped(dataset)
    roles, frame = shaped.roles, shaped.frame
    source = Learned(people(frame, roles), roles, seed=seed, identifiers=generation.identifiers)
    source.inputs = [name for name in dataset.inputs if name not in (*source.identifiers, *roles.sensitive)]
    return source


def _columns(generation: Generation, plan: Plan | None) -> dict[str, Any]:
    """The source's roles, for the grounds that the plan tests."""
    if generation.source:
        roles, columns = as_shaped(generation.source.as_roles()), datasets.columns_of(generation.source)
    else:
        scenario = declared.shipped(generation.scenario)
        roles, columns = scenario.roles, {"grounds": scenario.grounds, "words": scenario.words}
    tested = plan.tested_grounds if plan else {}
    grounds = {key: columns["grounds"][key] for key in tested if key in columns["grounds"]}
    if not grounds:
        problem = _("The plan tests {grounds}, which this source does not record. Choose another source.")
        raise InputError(problem.format(grounds=listed(list(tested.values()))), field="source")
    return columns | asdict(roles.only(list(grounds.values()))) | {"grounds": grounds}


def _fitted(columns: Mapping[str, Any], generated: Generated) -> dict[str, Any]:
    """Without what was said about values that did not come up, or about inputs that are now new labels."""
    frame, fitted = generated.sample.frame, dict(columns)
    fitted["rename"] = {}
    for name, renamed in columns["rename"].items():
        present = set(map(values.same, values.coded(frame[name]).known))
        fitted["rename"][name] = {old: new for old, new in renamed.items() if values.same(old) in present}
    if "inputs" in columns:
        fitted["inputs"] = [name for name in columns["inputs"] if name not in generated.source.identifiers]
    return fitted


def _top_up(run: Run, upload: Upload, frame: pd.DataFrame, generated: Generated) -> DatasetVersion:
    """It holds one group, so there is nothing in it to compare, and it takes its roles on trust."""
    cases, source = generated.sample.cases, run.dataset
    return DatasetVersion(
        upload=upload,
        layout=asdict(source.as_layout().rewritten()),
        roles=asdict(generated.source.roles),
        grounds={key: name for key, name in source.grounds.items() if name in cases.attributes},
        inputs=source.inputs,
        words=source.words,
        summary={
            "rows": len(frame),
            "columns": len(frame.columns),
            "with_outcome": len(frame),
            "groups": {name: list(map(list, sizes.items())) for name, sizes in cases.sizes().items()},
            "notes": [],
            "learned_from": runs.split_key(run),
        },
    )


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    generation = Generation.objects.get(pk=job.arguments["generation"])
    run, recipe = generation.run, generation.as_recipe()
    report(10, _("Learning the source"))
    source = _source(generation)
    report(40, _("Drawing the rows"))
    generated = generate(source, recipe)
    report(60, _("Comparing them with the source"))
    assessment, data = assessing.assess(generated), BytesIO(writing.as_bytes(generated.sample.frame))
    stem = PurePath(generation.source.upload.name).stem[:200] if generation.source else generation.scenario
    upload = Upload(
        cycle=generation.cycle,
        author=generation.author,
        name=f"{stem}-{'top-up' if run else recipe.mode}.csv",
        purpose=Upload.Purpose.DEVELOPMENT,
        generated=True,
        recognised_by=Upload.Sign.GENERATOR,
    )
    if run:
        dataset = _top_up(run, upload, generated.sample.frame, generated)
    else:
        plan = latest_plan(generation.cycle)
        layout = generation.source.as_layout() if generation.source else tables.Layout()
        dataset = datasets.describe(
            upload,
            tables.parse(data, layout.rewritten()),
            _fitted(_columns(generation, plan), generated),
            plan,
        )
    made = {"origin": generation.origin, "seed": recipe.seed, "recipe": assessment.recipe.summary}
    if assessment.privacy:
        note = message("synthetic.generated_from_real_rows", **made, caution=assessment.privacy.statement)
    else:
        note = message("synthetic.generated_from", **made)
    dataset.summary["notes"].insert(0, note.stored())
    dataset.version, dataset.author = 1, generation.author
    result = GenerationResult(
        generation=generation, dataset=dataset, content=assessment.stored(), libraries=library_versions()
    )

    def commit(cycle: Cycle) -> None:
        if cycle != generation.cycle or not cycle.is_open:
            raise Blocked(_("The cycle ended while the data was being generated."))
        with files.storing(upload, data):
            ledger.log(
                cycle,
                None,
                "generation.finished",
                upload,
                dataset,
                result,
                title=titles.in_english(generation),
                phase=Phase.DEVELOPMENT,
            )
            if run:
                runs.enqueue(cycle, runs.topped_up(run, dataset), actor=job.requested_by)

    return commit
