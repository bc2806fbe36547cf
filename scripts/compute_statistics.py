from collections import ChainMap

from revoca.io.storage import read_arrays, write_table, write_text
from revoca.learned import part
from revoca.pipeline.job import names_of, running
from revoca.report.identification.tables import printed
from revoca.report.latex import to_latex
from revoca.studies.identification.results import result_tables

output = snakemake.output

with running(snakemake):
    stored = {
        stage: {names_of(path): read_arrays(path) for path in snakemake.input[stage]}
        for stage in ("templates", "masks", "members")
    }
    decided = ChainMap(*map(read_arrays, snakemake.input.decisions))
    stored["decisions"] = {tuple(name.split(".")): part(name, decided) for name in snakemake.params.scenarios}
    tables = result_tables(**stored, **snakemake.params.settings)
    for number, (csv, tex) in enumerate(zip(output.csv, output.tex, strict=True), 1):
        write_table(csv, table := tables.pop(f"table{number}"))
        write_text(tex, to_latex(printed(number, table)))
    for name, table in tables.items():
        write_table(output[name], table)
