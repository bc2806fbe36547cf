from revoca.attacks.standard import configured_attacks
from revoca.config.privacy import Privacy
from revoca.config.protocol import ProtocolSettings
from revoca.evaluation.dataset import Dataset
from revoca.io.storage import table_text, write_arrays, write_text
from revoca.learned import nested
from revoca.pipeline.job import running
from revoca.pipeline.stored import read_datasets
from revoca.protection.registry import build_protector
from revoca.studies.privacy.audit import audit_modalities
from revoca.studies.privacy.summary import gather

params = snakemake.params

with running(snakemake) as job:
    settings, protocol = Privacy(**params.settings), ProtocolSettings(**params.protocol)
    datasets, attacks = read_datasets(snakemake.input), configured_attacks(settings)
    joined = Dataset.joined(datasets, protocol.enrol) if params.study["joins"] else None
    tables, links, examples = {}, {}, {}
    for entry in job.track(params.entries, "audits"):
        protectors = {name: build_protector(spec, 0) for name, spec in entry["specs"].items()}
        found = audit_modalities(
            protectors, datasets, joined, attacks, settings, protocol, params.study["seed"]
        )
        name = "+".join(protectors)
        tables[name, entry["setting"]], links[name, entry["setting"]] = found.table, found.links
        examples |= nested(name, found.examples)
    write_text(snakemake.output.table, table_text(gather(tables), digits=None))
    write_text(snakemake.output.links, table_text(gather(links), digits=None))
    write_arrays(snakemake.output.examples, examples)
