import pytest

from glassdesk.engine.prices.holdings import read_holdings
from glassdesk.errors import GlassdeskError


def read(tmp_path, text):
    (tmp_path / "held.csv").write_text(text)
    return read_holdings(tmp_path / "held.csv")


@pytest.mark.parametrize(
    "text",
    [
        "ticker,shares\nAAA,1200\nBBB,2.5\n",
        "aaa,1200\nbbb,2.5",
        "My account\n\nSymbol;Market value;Quantity\nAAA;9,5;1200\n\nBBB;3;2,5\nTotal;12,5;\n",
        'Name,Qty,Symbol\nA Inc,"1,000",AAA\nB Inc,2.5,BBB\nA Inc,200,AAA\n',
        "AAA\t1200\nBBB\t2.5\n",
    ],
)
def test_spellings_of_one_account(tmp_path, text):
    assert read(tmp_path, text) == {"AAA": 1200, "BBB": 2.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ticker,shares\nAAA,1\nBBB,-3\n", "row 3: BBB"),
        ("ticker,shares\nAAA,1\nBBB,lots\n", "row 3: BBB"),
        ("ticker,weight\nAAA,0.5\n", "shares column"),
        ("ticker;shares\nAAA;1.200\n", "thousands marks"),
        ("", "No holdings"),
    ],
)
def test_doubtful_files_are_refused(tmp_path, text, message):
    with pytest.raises(GlassdeskError, match=message):
        read(tmp_path, text)
