"""A scratch PostgreSQL server and a local Spark session, both on loopback only."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def postgres():
    import psycopg

    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    assert found, "install the PostgreSQL server, or put its initdb on the PATH"
    # The server refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    with TemporaryDirectory() as scratch:

        def run(program, *arguments):
            command = [Path(found).with_name(program), "-D", "data", *arguments]
            subprocess.run(
                command, cwd=scratch, user=user, check=True, stdout=subprocess.DEVNULL
            )

        if user:
            shutil.chown(scratch, user)
        password = secrets.token_hex()
        Path(scratch, "password").write_text(password)
        run(
            "initdb",
            "-U",
            "lab",
            "-A",
            "scram-sha-256",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        run(
            "pg_ctl",
            "-l",
            "log",
            "-o",
            f"-h 127.0.0.1 -p {port} -k '' -F",
            "-w",
            "start",
        )
        try:
            with psycopg.connect(
                host="127.0.0.1",
                port=port,
                user="lab",
                password=password,
                dbname="postgres",
            ) as connection:
                yield connection
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


@contextmanager
def spark(**settings):
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    with TemporaryDirectory() as scratch:
        settings |= {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.sql.warehouse.dir": scratch,
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
        }
        session = (
            SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
        )
        try:
            yield session
        finally:
            session.stop()
