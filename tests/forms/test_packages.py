"""Problems that name packages: real SciPy, pandas, scikit-learn and NetworkX."""

import sys

import pytest

from grader.course import CourseError, load_course
from tests.forms.reports import failures, only_failure
from tests.support.problems import write_problem

pytestmark = pytest.mark.slow

SCIENCE = '[submission]\npackages = ["scipy", "pandas", "scikit-learn"]'
SALES = (
    "day,shop,units,price\r\n2024-03-01,north,3,1.5\r\n2024-03-02,south,,2.0\r\n2024-03-09,north,5,1.25\r\n"
)
RIGHT = """
import numpy as np
import pandas as pd
from scipy import integrate, linalg, optimize, sparse, stats
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

def load(name): return pd.read_csv(name, parse_dates=["day"])
def revenue(sales): return sales.assign(total=sales.units * sales.price).groupby("shop")[["total"]].sum()
def weekly(sales): return sales.set_index("day").units.resample("W").sum().tz_localize("Europe/Oslo")
def shops(sales): return sales.shop.unique()
def root(function): return optimize.brentq(function, 0, 2)
def area(distribution): return integrate.quad(distribution.pdf, -9, 9)[0]
def nearest(x): return KDTree(x).query([[2]], workers=-1)[1]
def compare(one, other): return stats.ttest_ind(one, other)
def invert(matrix): return linalg.inv(matrix)
def laplacian(size): return sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(size, size)).tocsr()
def fit(x, y): return LinearRegression().fit(x, y)
def score(model, x, y): return cross_val_score(clone(model), x, y, cv=2).mean()
def clusters(x): return KMeans(2, n_init=2, random_state=0).fit_predict(x)
def forest(x, y): return RandomForestClassifier(5, n_jobs=-1, random_state=0).fit(x, y).predict(x)
def unfitted(x): return LinearRegression().predict(x)

class Mean(RegressorMixin, BaseEstimator):
    def fit(self, x, y):
        self.mean_ = np.mean(y)
        return self
    def predict(self, x):
        return np.full(len(x), self.mean_)
"""
TESTS = """
    import pandas as pd
    from scipy import sparse, stats
    from sklearn.base import BaseEstimator
    from sklearn.exceptions import NotFittedError
    from sklearn.linear_model import LinearRegression

    SALES = pd.read_csv("sales.csv", parse_dates=["day"])
    X = np.array([[0.0], [1], [10], [11]])

    def test_load(solution):
        pd.testing.assert_frame_equal(solution.load("sales.csv"), SALES)

    def test_revenue(solution):
        expect(solution.revenue(SALES), pd.DataFrame({"total": [10.75, 0]}, index=["north", "south"]))

    def test_weekly(solution):
        weekly = solution.weekly(SALES)
        expect(weekly, [3, 5])
        assert weekly.index[0] == pd.Timestamp("2024-03-03", tz="Europe/Oslo")

    def test_shops(solution):
        expect(solution.shops(SALES), ["north", "south"])

    def test_scipy(solution):
        expect(solution.root(lambda x: x * x - 2), 2**0.5)
        expect(solution.area(stats.norm(1)), 1)
        expect(solution.nearest(X), [1])
        expect(solution.compare([1, 2], [1, 2]).pvalue, 1)
        with pytest.raises(np.linalg.LinAlgError):
            solution.invert(np.zeros((2, 2)))

    def test_sparse(solution):
        matrix = solution.laplacian(2)
        assert sparse.issparse(matrix) and matrix.format == "csr"
        expect(matrix, [[2, -1], [-1, 2]])

    def test_models(solution):
        model = solution.fit(X, 2 * X[:, 0])
        assert isinstance(model, LinearRegression)
        expect(model.predict([[3]]), [6])
        expect(solution.score(LinearRegression(), X, 2 * X[:, 0]), 1)
        assert isinstance(solution.Mean(), BaseEstimator)
        expect(solution.Mean().fit(X, [1, 1, 3, 3]).score(X, [1, 1, 3, 3]), 0)
        with pytest.raises(NotFittedError):
            solution.unfitted(X)

    def test_clusters(solution):
        first, second, third, _ = solution.clusters(X)
        assert first == second != third

    def test_forest(solution):
        expect(solution.forest(X, [0, 0, 1, 1]), [0, 0, 1, 1])
"""


@pytest.fixture(scope="module")
def science(tmp_path_factory):
    root = tmp_path_factory.mktemp("science")
    return write_problem(root, TESTS, RIGHT, rules=SCIENCE, provided={"sales.csv": SALES})


def test_right_code_passes(pool, science):
    assert failures(pool.grade(science, RIGHT)) == {}


@pytest.mark.parametrize(
    ("result", "complaint"),
    [
        ("right.rename(columns={'total': 'Total'})", "no column labelled 'total'. It has 'Total'"),
        ("right.assign(more=1)", "a column labelled 'more', which is not expected"),
        ("right.reset_index(drop=True)", "no row labelled 'north'. It has 0"),
        ("right.iloc[::-1]", "row labels are right, but in the wrong order"),
        ("right.iloc[:1]", "has 1 row, and should have 2"),
        ("right.replace(0, np.nan)", "at row 'south', column 'total': nan should be 0.0"),
        ("right.astype(str)", "'10.75' should be 10.75"),
        ("right.total", "a Series of shape (2,), where a DataFrame of shape (2, 1) was expected"),
        ("right.to_numpy()", "array of shape (2, 1), where a DataFrame"),
        ("sales.dropna(inplace=True) or right", "changed its argument `sales` in place"),
    ],
)
def test_a_wrong_table_is_described(pool, science, result, complaint):
    code = f"{RIGHT}\nknown = revenue\ndef revenue(sales):\n    right = known(sales)\n    return {result}"
    failure = only_failure(pool.grade(science, code))
    assert complaint in failure.message
    assert "'shop': ['north', 'south', 'north']" in failure.detail.call


def test_a_table_is_changed_in_place_where_that_is_allowed(pool, tmp_path):
    tests = """
        import pandas as pd

        def test_it(solution):
            table = pd.DataFrame({"a": [1, None]})
            solution.clean(table)
            expect(table, pd.DataFrame({"a": [1], "b": [2]}))
    """
    right = "def clean(table):\n    table.dropna(inplace=True)\n    table['b'] = 2"
    problem = write_problem(tmp_path, tests, right, rules=f"{SCIENCE}\nmay_change_arguments = true")
    assert failures(pool.grade(problem, right)) == {}
    assert pool.grade(problem, "def clean(table): return table.dropna().assign(b=2)").verdict == "failed"


def test_only_the_named_packages_can_be_read(pool, science):
    assert (
        "You may import `scipy`, `pandas`, `sklearn`, NumPy"
        in pool.grade(science, "import networkx").notices[0].message
    )
    read = f"open({pytest.__file__!r})"
    assert "PermissionError" in pool.grade(science, read).notices[0].message


def test_a_shared_suite_uses_them_too(pool, tmp_path):
    tests = "from solution import *\ndef test_it(): assert len(clusters(pd.DataFrame([0, 1]))) == 2"
    problem = write_problem(tmp_path, tests, RIGHT, rules=f"{SCIENCE}\n[tests]\nisolated = false", imports="")
    assert failures(pool.grade(problem, RIGHT)) == {}


GRAPH_TESTS = """
    import networkx as nx

    def test_path(solution):
        assert solution.route(nx.path_graph(3), 0, 2) == [0, 1, 2]
        with pytest.raises(nx.NetworkXNoPath):
            solution.route(nx.empty_graph(2), 0, 1)

    def test_ring(solution):
        ring = solution.ring(4)
        assert isinstance(ring, nx.Graph) and nx.is_isomorphic(ring, nx.cycle_graph(4))
"""
GRAPHS = """
import networkx as nx
def route(graph, *ends): return nx.shortest_path(graph, *ends) if graph.nodes and graph.adj else None
def ring(size): return nx.Graph((n, (n + 1) % size) for n in range(size))
"""


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    rules = '[submission]\npackages = ["networkx"]'
    return write_problem(tmp_path_factory.mktemp("graphs"), GRAPH_TESTS, GRAPHS, rules=rules)


def test_a_pure_python_package_works_in_both_runtimes(judge, graphs):
    assert graphs.server_only_packages == []
    assert failures(judge.grade(graphs, GRAPHS)) == {}
    assert only_failure(judge.grade(graphs, GRAPHS.replace("(n + 1) % size", "n + 1"))).id == "test_ring"


def test_a_change_to_a_packages_object_is_noticed(judge, graphs):
    code = GRAPHS.replace("if graph.nodes and graph.adj", "if not graph.add_node(9)")
    assert "changed its argument `graph`" in only_failure(judge.grade(graphs, code)).message


def test_a_change_that_could_not_come_back_is_the_authors_error(pool, tmp_path):
    rules = '[submission]\npackages = ["networkx"]\nmay_change_arguments = true'
    report = pool.grade(write_problem(tmp_path, GRAPH_TESTS, GRAPHS, rules=rules), GRAPHS)
    assert report.verdict == "grader_error" and "a Graph with `may_change_arguments`" in report.message


def test_compiled_packages_keep_a_problem_from_the_browser(science):
    assert {"scipy", "pandas", "scikit-learn"} <= set(science.server_only_packages)


def test_the_course_gives_a_default(tmp_path):
    write_problem(tmp_path, "", "", slug="own", rules="[submission]\npackages = []")
    write_problem(tmp_path, "", "")
    (tmp_path / "course.toml").write_text('title = "A"\n[submission]\npackages = ["sklearn"]')
    course = load_course(tmp_path)
    assert course.problem("own").packages == ()
    assert {"scikit-learn", "scipy", "joblib"} <= {
        package.name for package in course.problem("sample").packages
    }


def test_a_missing_package_is_an_error_with_the_command(tmp_path):
    with pytest.raises(CourseError) as raised:
        write_problem(tmp_path, "", "", rules='[submission]\npackages = ["cv2"]')
    assert f"{sys.executable} -m pip install opencv-python-headless" in str(raised.value)


def test_what_packages_do_on_import_works_in_a_worker_that_starts_from_the_snapshot(pyodide, graphs):
    assert pyodide.grade(graphs, "sum(iter(int, 1))").verdict == "invalid"  # This ends the first worker.
    start = "import importlib.metadata, multiprocessing.synchronize\nimportlib.metadata.version('networkx')"
    assert failures(pyodide.grade(graphs, start + GRAPHS)) == {}


def test_a_packages_object_of_the_wrong_type_is_named(pool, tmp_path):
    tests = "def test_totals(solution):\n    assert solution.totals().shape == (1,)"
    right = "import pandas as pd\ndef totals(): return pd.Series([1, 2]).groupby([0, 0]).sum()"
    problem = write_problem(tmp_path, tests, right, rules='[submission]\npackages = ["pandas"]')
    message = only_failure(pool.grade(problem, right.removesuffix(".sum()"))).message
    assert "gave a SeriesGroupBy, which has no `shape`" in message
