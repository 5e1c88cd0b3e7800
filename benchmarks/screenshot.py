"""The README's picture: the demo session as the first run leaves it, some months in."""

import asyncio
import re
import sys
from pathlib import Path

from benchmarks.common import empty_home
from glassdesk.desk.first_run import demo_session
from glassdesk.records.progress import silent
from glassdesk.records.session import Place
from glassdesk.tui.app import Glassdesk


async def _picture(app: Glassdesk) -> str:
    async with app.run_test(size=(120, 36)) as pilot:
        await pilot.press("n")
        await pilot.pause(1)
        return app.export_screenshot()


if __name__ == "__main__":
    with empty_home() as workspace:
        session = demo_session(workspace, silent, lambda: False)
        picture = asyncio.run(_picture(Glassdesk(workspace, (session, Place(day=220, agent="demo-td3")))))
    # No web fonts, and no renderer may drop the spaces that align the columns.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S).replace("Fira Code", "DejaVu Sans Mono, Menlo")
    Path(sys.argv[1]).write_text(picture.replace("<svg ", '<svg xml:space="preserve" ', 1), "utf-8")
