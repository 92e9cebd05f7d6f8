"""The code behind plot.py and compare.py. Internal: docs/report.md states what is public.

Each part uses only those above it, and a test holds that:

    entry, arguments   start a command, with the standard library alone
    results/           read result files into typed records
    verdicts/          decide what the times say: rankings, advice and break-even
    report/            say it: terminal, page, figures and files
"""
