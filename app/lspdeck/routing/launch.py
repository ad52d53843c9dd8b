"""The exact way to start a server for one root. It is worked out on every request, and compared."""

from collections.abc import Callable

from lspdeck.model.nested import merged
from lspdeck.model.server import Launch
from lspdeck.routing import rust, toolchains, typescript
from lspdeck.routing.binaries import locate, passed_over_note
from lspdeck.routing.facts import Facts
from lspdeck.routing.plan import Assignment, Plan, confine
from lspdeck.workspace.paths import stamp_of

_TOOLCHAINS: dict[str | None, Callable[[Facts, Plan], None]] = {
    "python": toolchains.python,
    "go": toolchains.go,
    "rust": rust.rust,
    "typescript": typescript.tsserver,
    "typescript-native": typescript.native,
    "vue": typescript.vue,
    "astro": typescript.astro,
}


def plan_launch(facts: Facts, assignment: Assignment) -> Launch:
    spec, root, binary = assignment
    plan = Plan(facts, assignment)
    if passed_over := locate(facts, spec.id, root).passed_over:
        plan.notes.append(passed_over_note(facts, passed_over))
    if prepare := _TOOLCHAINS.get(spec.toolchain):
        prepare(facts, plan)
    companion = plan_launch(facts, plan.companion) if plan.companion else None
    return Launch(
        spec,
        root,
        () if spec.tcp else (binary, *spec.all_args, *plan.args),
        init_options=merged(plan.init_options, spec.init_options),
        settings=merged(merged(plan.settings, spec.settings), plan.guards),
        binary_stamp=tuple(number for path in plan.stamped for number in stamp_of(path)),
        facts=plan.facts,
        env=confine(facts, plan.env | spec.env),
        package_folders=tuple(plan.package_folders),
        notes=tuple(plan.notes),
        obstacle=plan.obstacle or (companion.obstacle if companion else None),
        companion=companion,
    )


def caveats(launch: Launch) -> list[str]:
    """What a person should know before the server starts."""
    obstacle = [f"{launch.obstacle.cause}: {launch.obstacle.cure}"] if launch.obstacle else []
    return [*obstacle, *launch.notes]
