"""The report's time as a study grows. Run: python -m benchmarks.report"""

import tempfile
import time
from pathlib import Path

import httpx2
import numpy as np

from tests.cast import Study, create_account
from tests.server import Server


def answers(experts, questions, rng):
    lines = ["expert,question,q5,q50,q95,realization"]
    for q in range(questions):
        truth = 50 + q if q < 10 else ""
        for e, middle in enumerate(rng.normal(50, 10, experts)):
            lines.append(f"e{e},q{q},{middle - 15:.2f},{middle:.2f},{middle + 20:.2f},{truth}")
    return "\n".join(lines).encode()


def main():
    rng, first = np.random.default_rng(1), None
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        client = httpx2.Client(base_url=server.url, follow_redirects=True, timeout=600)
        create_account(client, server.setup_path, "The Owner")
        for experts, questions in ((6, 40), (500, 200)):
            study = Study.imported(client, ("answers.csv", answers(experts, questions, rng)))
            start = time.perf_counter()
            size = len(study.get("/report.docx").raise_for_status().content)
            seconds = time.perf_counter() - start
            first = first or seconds
            print(
                f"{experts} experts, {questions} questions: {seconds:.1f} s "
                f"({seconds / first:.1f} times the first), {size / 1e6:.1f} MB"
            )


if __name__ == "__main__":
    main()
