"""What `build` tells of a system."""

from revoca.recogniser.system import FittedSystem


def summarise(system: FittedSystem) -> str:
    fusion, fmr, measured = system.policy.fusion, system.settings["fmr"], system.measured
    names = [channel.name for channel in system.channels]
    if fusion and fusion.weights is not None:
        names = [f"{name} ({weight:.2f})" for name, weight in zip(names, fusion.weights, strict=True)]
    lines = [
        f"{', '.join(names)}; " + (f"{fusion.method} fusion" if fusion else "a decision, with no threshold"),
        f"{measured['trained_subjects']} subjects trained it. On {measured['held_out_subjects']} others, "
        f"asked for an FMR of {100 * fmr:g}%, with 95% intervals:",
        f"{'samples enrolled':<18}{'impostors accepted (FMR)':<40}genuine refused (FNMR)",
        *(f"{row['samples']:<18}{_rate(row['fmr']):<40}{_rate(row['fnmr'])}" for row in measured["rates"]),
    ]
    for name in measured["rates"][0].get("borrowed", ()):
        rest = " and ".join(other for other in system.lengths if other != name)
        share = max(row["borrowed"][name] for row in measured["rates"])
        lines.append(
            f"The owner's {rest} with a stranger's {name} is accepted at most {share:.1%} of the time."
        )
    for name in system.policy.weak if len(system.lengths) > 1 else ():
        lines.append(f"Warning: the {name} is too weak to pass on its own; try a pretrained `extractor`.")
    if simulated := " and ".join(measured.get("simulated", ())):
        lines.append(f"The {simulated} scores were simulated, to be like real people's under a good network.")
    if failed := [
        f"{share:.1%} of {name}" for name, share in measured["failure_to_acquire"].items() if share
    ]:
        lines.append(f"Not counted, as they gave no features: {', '.join(failed)} samples.")
    if poor := [f"{share:.1%} of {name}" for name, share in measured.get("poor", {}).items() if share]:
        lines.append(f"Not counted, as the quality gate refuses them: {', '.join(poor)} samples.")
    for name, gate in system.gates.items():
        if eased := ", ".join(getattr(gate, "eased_", ())):
            lines.append(f"Most {name} samples miss the usual limit of {eased}, so it is eased to suit them.")
    if any(row["fmr"]["value"] > 3 * fmr for row in measured["rates"]):
        remedy = (
            "build on more subjects" if fusion else "only the scheme's options, such as `bits`, change it"
        )
        lines.append(f"Warning: the measured FMR is over three times what was asked for; {remedy}.")
    if all(row["fnmr"]["value"] > 0.5 for row in measured["rates"]):
        lines.append(
            "Warning: most genuine attempts are refused; try a pretrained `extractor`, or a higher `fmr`."
        )
    return "\n".join([*lines, f"A thief who has both the folder and the key {_theft(system)}."])


def _theft(system: FittedSystem) -> str:
    if system.policy.decides:
        return "can search offline for what opens each record; one good photo or recording often does"
    if any(system.spec(channel)["scheme"].endswith(":BioHashing") for channel in system.channels):
        return "gets each person's features back from BioHashing, at a cosine of about 0.9"
    return "should be expected to forge every record; the privacy audit measures how well"


def _rate(rate: dict[str, float]) -> str:
    value, low, high = (f"{100 * rate[name]:.3g}" for name in ("value", "low", "high"))
    return f"{value}% ({low} to {high}) of {rate['trials']:,}"
