"""What `build` tells of a system."""

from revoca.recogniser.system import FittedSystem


def summarise(system: FittedSystem) -> str:
    blueprint, policy, measured = system.blueprint, system.policy, system.measured
    names = [channel.name for channel in system.channels]
    if policy and policy.fusion.weights is not None:
        names = [f"{name} ({weight:.2f})" for name, weight in zip(names, policy.fusion.weights, strict=True)]
    lines = [
        f"{', '.join(names)}; "
        + (f"{blueprint.fusion} fusion" if policy else "a decision, with no threshold"),
        f"{measured['trained_subjects']} subjects trained it. On {measured['held_out_subjects']} others, "
        f"asked for an FMR of {100 * blueprint.fmr:g}%, with 95% intervals:",
        f"{'samples enrolled':<18}{'impostors accepted (FMR)':<40}genuine refused (FNMR)",
        *(f"{row['samples']:<18}{_rate(row['fmr']):<40}{_rate(row['fnmr'])}" for row in measured["rates"]),
    ]
    if failed := [
        f"{share:.1%} of {name}" for name, share in measured["failure_to_acquire"].items() if share
    ]:
        lines.append(f"Not counted, as they gave no features: {', '.join(failed)} samples.")
    if any(row["fmr"]["value"] > 3 * blueprint.fmr for row in measured["rates"]):
        remedy = (
            "build on more subjects" if policy else "only the scheme's options, such as `bits`, change it"
        )
        lines.append(f"Warning: the measured FMR is over three times what was asked for; {remedy}.")
    if all(row["fnmr"]["value"] > 0.5 for row in measured["rates"]):
        lines.append(
            "Warning: most genuine attempts are refused; try a pretrained `extractor`, or a higher `fmr`."
        )
    return "\n".join(lines)


def _rate(rate: dict[str, float]) -> str:
    value, low, high = (f"{100 * rate[name]:.3g}" for name in ("value", "low", "high"))
    return f"{value}% ({low} to {high}) of {rate['trials']:,}"
