import numpy as np
import pytest

from glassdesk.engine.prices.allocation import read_allocation
from glassdesk.engine.prices.yearly import read_yearly
from glassdesk.errors import GlassdeskError


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "file.csv").write_text(text)
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "year,world equity,gold,cpi\n2007,0.095,,0.04\n2008,-0.405,0.05,0.001\n",
        "My returns\n\nYEAR;World;Gold;Inflation\n2008;-40,5%;5%;0,1%\n\n2007;9,5%;;4%\n",
        "Date\tGlobal stocks\tgold\tUS inflation\n2007-12-31\t9.5\tn/a\t4\n2008-12-31\t-40.5\t5\t0.1\nMean\t1\t1\t1\n",
        "Remarks,world,gold,cpi,year\n,%,%,%,\ncalm,9.5,,4,2007\ncrash,-40.5,5,0.1,2008\n",
    ],
)
def test_yearly_returns_as_people_save_them(saved, text):
    found = read_yearly(saved(text))
    assert (found.years, found.assets) == ((2007, 2008), ("WORLD", "GOLD"))
    np.testing.assert_allclose(found.returns, [[0.095, np.nan], [-0.405, 0.05]])
    np.testing.assert_allclose(found.inflation, [0.04, 0.001])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2007,0.1,0.1\n2007,0.2,0.1", "row 3: 2007 appears twice"),
        ("2007,1.1,0.95\n2008,0.6,1.05", "could be fractions, percentages or growth factors"),
        ("2007,0.1,0.1\n2008,0.1,lots", "row 3: b is not a number"),
        ("2007,lots,0.1\n2008,0.1,0.1", "row 2: a is not a number"),
        ("2007,0.1,0.1\n2008,-1.2,0.1", "row 3: a is not between"),
    ],
)
def test_doubtful_yearly_returns_are_refused(saved, rows, message):
    with pytest.raises(GlassdeskError, match=message):
        read_yearly(saved(f"year,a,b\n{rows}\n"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("ticker,weight\nko,0.6\nAAPL,0.4\n", "percent"),
        ("Symbol;Allocation\nKO;60%\nAAPL;40%\nTotal;100%\n", "percent"),
        ("Asset,Market value\nKO,$60\nAAPL,$40\n", "money"),
        ("ticker,shares\nKO,60\nAAPL,40\n", "shares"),
    ],
)
def test_an_allocation_as_people_save_it(saved, text, kind):
    assert read_allocation(saved(text)) == (kind, pytest.approx({"KO": 60, "AAPL": 40}))


def test_an_allocation_without_a_header_could_be_anything(saved):
    with pytest.raises(GlassdeskError, match="needs a header"):
        read_allocation(saved("KO,60\nAAPL,40\n"))
