"""`calibrant forecast`."""

from pathlib import Path
from typing import Annotated

import typer

from app.domain.errors import Refused
from app.domain.series import Scale, check_ahead, up_to

_CHOSEN = "Which to read, where the file has several."


def forecast(
    series: Annotated[Path, typer.Argument(help="A year,value table, or an ECDC Atlas export.")],
    year: Annotated[list[int], typer.Option(help="The year to forecast. It can be repeated.")],
    until: Annotated[int | None, typer.Option(help="Use no data after this year.")] = None,
    region: Annotated[str, typer.Option(metavar="CODE", help=_CHOSEN)] = "",
    indicator: Annotated[
        str, typer.Option(help=f"{_CHOSEN} By default, the resistance rate.")
    ] = "",
    population: Annotated[str, typer.Option(help=_CHOSEN)] = "",
    scale: Annotated[
        Scale | None,
        typer.Option(help="By default percent, if every value is from 0 to 100, or else plain."),
    ] = None,
) -> None:
    """Forecast a yearly series by exponential smoothing and ARIMA."""
    from app.cli.files import print_table, read_file
    from app.formats.isolation import read_isolated
    from app.formats.series import read_history
    from app.services.forecasts import forecast_series, forecast_table

    wanted = {"region": region, "indicator": indicator, "population": population}
    read = read_isolated(series.name, read_history, series.name, read_file(series), wanted)
    history = read.observations if until is None else up_to(read.observations, until)
    if not history:
        raise Refused(f"{series.name} has no value up to {until}.")
    notes = list(read.notes)
    if scale is None:
        fits = not read.unit and all(0 <= value <= 100 for value in history.values())
        scale = Scale.PERCENT if read.in_percent or fits else Scale.PLAIN
        if not read.in_percent:
            taken = "as percentages" if fits else "as they are, without limits"
            notes.append(f"The values are modelled {taken}. To change that, use --scale.")
    try:
        years = sorted({check_ahead(each, max(history)) for each in year})
        forecasts, remarks = forecast_series(history, scale, years[-1])
        if not forecasts:
            raise Refused(" ".join(["No model can be fitted.", *remarks]))
    except Refused as refusal:
        raise Refused(f"{series.name}: {refusal}") from None
    for note in (*notes, *remarks):
        typer.echo(f"calibrant: note: {note}", err=True)
    print_table(forecast_table(forecasts, years))
