"""One self-contained HTML page of an audit, for those without Jupyter."""

import json
from pathlib import Path

from prompt2loop.audit import Audit
from prompt2loop.charts.figure import CONFIG
from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.records import FilePath, InputError
from prompt2loop.saving import save_text
from prompt2loop.ui.report.sections import body
from prompt2loop.ui.style import STYLESHEET, Html, html

_OPENING = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="prompt2loop">\n'


def write_report(audit: Audit, path: FilePath, log_text: bool = True) -> Path:
    """An existing file is replaced only if it is a report."""
    target = Path(path).expanduser()
    try:
        if target.exists() and _start_of(target) not in ("", _OPENING):
            raise InputError(f"{path} exists and is not a prompt2loop report. Give another name.")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give another path.") from error
    return save_text(path, _page(audit, log_text))


def _start_of(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(_OPENING))


def _page(audit: Audit, log_text: bool) -> str:
    content = Html(mask_secrets(str(body(audit, log_text)), environment_secrets()))
    styles = "".join(
        sheet.read_text(encoding="utf-8") for sheet in (STYLESHEET, Path(__file__).with_name("report.css"))
    )
    return _OPENING + str(
        html(
            '<meta charset="utf-8">\n<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data: blob:; '
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            '<title>Audit of {}</title>\n<style>{}</style>\n<body class="p2l">\n<main>{}</main>\n{}</body>\n</html>\n',
            audit.name,
            Html(styles),
            content,
            _scripts() if 'class="chart"' in content else "",
        )
    )


def _scripts() -> Html:
    from plotly.offline import get_plotlyjs

    draw = f"""
    for (const chart of document.querySelectorAll(".chart")) {{
      const {{ data, layout }} = JSON.parse(chart.dataset.figure);
      Plotly.newPlot(chart, data, {{ ...layout, font: {{ color: "#1f2328" }} }}, {json.dumps(CONFIG)});
    }}"""
    return html("<script>{}</script>\n<script>{}</script>\n", Html(get_plotlyjs()), Html(draw))
