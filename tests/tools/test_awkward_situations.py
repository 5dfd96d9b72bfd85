"""Targets that stock tools kill, hang on or misreport, and files that are not what they seem."""

import os
import shutil
import signal
import socket
import sys
from pathlib import Path

from harness import (
    CONTAINER,
    HERE,
    MB,
    NOBODY,
    OWN_PIDS,
    PRIVATE_TMP,
    ToolTest,
    as_user,
    columns,
    eventually,
    needs_namespaces,
    needs_root,
    new_folder,
    scratch,
    state_of,
    tool,
)

ATTACHING = ["jmap", "-histo"], ["jstack"], ["jinfo"]
# Like many daemons: it has threads, catches SIGQUIT and exits on it.
DAEMON = """
import os, signal, threading, time
signal.signal(signal.SIGQUIT, lambda *_: os._exit(3))
threading.Thread(target=time.sleep, args=[600]).start()
print(flush=True)
time.sleep(600)
"""


class SituationTest(ToolTest):
    def assertCountersWork(self, vm, **options):
        self.assertGreater(float(columns(self.ok("jstat", "-gc", vm.pid, **options))["EC"]), 0)

    def assertAllWork(self, vm):
        self.assertEqual(self.listed(vm.pid), "Target")
        self.assertCountersWork(vm)
        self.assertEqual(self.json("jmap", "-heap", vm.pid)["heap"]["max"], 128 * MB)
        self.assertIn('"main"', self.ok("jstack", vm.pid))

    def assertHeapComesFromCounters(self, vm, cause, *options):
        outcome = tool("jmap", "-heap", *options, vm.pid)
        self.assertEqual(outcome.returncode, 0)
        self.assertIn("Eden Space:", outcome.stdout)
        self.assertRegex(outcome.stderr, rf"\Ajmap: .*{cause}.*counters alone.*\n\Z")

    def follow(self, vm):
        jstat = self.spawn(scratch() / "jstat", "-gcutil", vm.pid, 20)
        assert jstat.stdout
        jstat.stdout.readline()
        return jstat


class Signals(SituationTest):
    def test_a_process_that_is_no_vm_gets_no_signal_even_with_a_stale_file(self):
        daemon = self.spawn(sys.executable, "-c", DAEMON)
        assert daemon.stdout
        daemon.stdout.readline()
        stale = self.start().counter_file.with_name(str(daemon.pid))
        shutil.copy(HERE / "perfdata/jdk17-g1.perf", stale)
        self.addCleanup(stale.unlink, missing_ok=True)
        for command in *ATTACHING, ["jstat", "-gc"], ["jmap", "-heap"]:
            self.fails(r"\(python.*\) is not a Java VM", *command, daemon.pid)
        self.assertIsNone(self.listed(daemon.pid))
        daemon.terminate()
        self.assertEqual(daemon.wait(), -signal.SIGTERM)

    def test_vm_that_is_still_starting(self):
        for flag in "-XX:+UsePerfData", "-XX:-UsePerfData":
            vm = self.start(flag, wait=False)
            outcome = tool("jcmd", vm.pid, "VM.uptime")
            self.assertRegex(outcome.stdout + outcome.stderr, r"\d s\n|starting|started")  # A busy machine may refuse.
            vm.await_answer()
            vm.tell("start")

    def test_reduced_signals(self):
        vm = self.start("-Xrs")
        eventually(vm.socket.exists)
        self.assertAllWork(vm)
        vm.socket.unlink()
        self.fails("-Xrs", "jstack", vm.pid)
        self.assertUnharmed(vm)

    def test_attach_disabled(self):
        flag_file = new_folder() / "flags"
        flag_file.write_text("+DisableAttachMechanism\n")
        for flags in ["-XX:+DisableAttachMechanism", "-Xrs"], [f"-XX:Flags={flag_file}"]:
            vm = self.start(*flags)
            self.fails("DisableAttachMechanism", "jstack", vm.pid)
            self.assertHeapComesFromCounters(vm, "DisableAttachMechanism")
            self.assertUnharmed(vm)

    def test_stopped_vm_gets_no_signal_and_no_request(self):
        vm = self.start("-XX:+UseSerialGC")
        for _ in "without its socket", "with it":
            os.kill(vm.pid, signal.SIGSTOP)
            try:
                eventually(lambda: state_of(vm.pid) == "T")
                self.fails("stopped", "jmap", "-histo:live", vm.pid)
                self.assertCountersWork(vm)
                self.assertHeapComesFromCounters(vm, "stopped")
            finally:
                os.kill(vm.pid, signal.SIGCONT)
            self.ok("jcmd", vm.pid, "VM.uptime")
        self.assertEqual(self.json("jstat", "-gc", vm.pid)["fullGcCount"], 0)
        self.assertUnharmed(vm)

    def test_removed_socket_is_rebuilt_and_a_leftover_trigger_goes(self):
        vm = self.start()
        self.assertAllWork(vm)
        vm.socket.unlink()
        vm.trigger.touch()
        self.assertAllWork(vm)
        self.assertUnharmed(vm)

    def test_tools_that_attach_at_once_send_one_signal(self):
        vm = self.start()
        clients = [self.spawn(scratch() / "jcmd", vm.pid, "VM.uptime") for _ in range(4)]
        self.assertEqual([client.wait() for client in clients], [0] * 4)
        self.assertUnharmed(vm)

    def test_interrupted_and_failed_handshakes_leave_no_trigger(self):
        vm = self.start()
        vm.socket.with_name(vm.socket.name + ".tmp").mkdir()  # The VM cannot bind its socket.
        self.addCleanup(vm.socket.with_name(vm.socket.name + ".tmp").rmdir)
        self.fails("opened no attach socket in 1 s", "jstack", "--timeout", 1, vm.pid)
        client = self.spawn(scratch() / "jstack", vm.pid)
        eventually(vm.trigger.exists)
        client.terminate()
        self.assertEqual(client.wait(), -signal.SIGTERM)
        self.assertFalse(vm.trigger.exists())

    def test_a_vm_that_does_not_answer(self):
        vm = self.start()
        self.ok("jcmd", vm.pid, "VM.uptime")
        with socket.socket(socket.AF_UNIX) as silent:  # HotSpot waits for it, and serves no one else.
            silent.connect(str(vm.socket))
            self.fails("did not answer in 1 s", "jinfo", "--timeout", 1, vm.pid)
            self.assertHeapComesFromCounters(vm, "did not answer", "--timeout", 1)

    def test_thread_id_means_its_process(self):
        vm = self.start()
        thread = next(task for task in os.listdir(f"/proc/{vm.pid}/task") if task != str(vm.pid))
        self.assertEqual(self.json("jmap", "-heap", thread)["pid"], vm.pid)


class Counters(SituationTest):
    @needs_root
    def test_counters_that_are_not_shared_come_from_memory(self):
        vm = self.start("-XX:+PerfDisableSharedMem", "-XX:+UseSerialGC")
        self.assertAllWork(vm)
        vm.tell("collect")
        self.assertEqual(self.json("jstat", "-gc", vm.pid)["fullGcCount"], 1)

    def test_no_counters_at_all(self):
        vm = self.start("-XX:-UsePerfData", main=("Target", "one"))
        self.assertEqual(self.listed(vm.pid, "-mv"), "Target one -Xmx128m -XX:-UsePerfData")
        self.fails("-XX:-UsePerfData", "jstat", "-gc", vm.pid)
        self.assertEqual(self.json("jmap", "-heap", vm.pid)["heap"]["max"], 128 * MB)

    @needs_root
    def test_file_that_was_removed_or_replaced(self):
        vm = self.start()
        path = vm.counter_file
        self.addCleanup(path.unlink, missing_ok=True)
        other_vm = HERE / "perfdata/jdk17-g1.perf"
        for replace in lambda: None, lambda: os.mkfifo(path), lambda: path.symlink_to(other_vm):
            path.unlink(missing_ok=True)
            replace()
            self.assertAllWork(vm)

    def test_exit_ends_jstat_quietly(self):
        vm = self.start()
        jstat = self.follow(vm)
        vm.stop()
        self.assertEqual((jstat.communicate(timeout=60)[1], jstat.returncode), ("", 0))

    def test_kill_ends_jstat_with_a_failure(self):
        vm = self.start()
        path = vm.counter_file
        self.addCleanup(path.unlink, missing_ok=True)
        # A second name keeps a VM that starts elsewhere from cleaning up the file, which would look like an exit.
        kept = Path(f"/tmp/siphon-test-{vm.pid}")
        kept.hardlink_to(path)
        self.addCleanup(kept.unlink)
        jstat = self.follow(vm)
        vm.process.kill()
        self.assertIn("was killed", jstat.communicate(timeout=60)[1])
        self.assertEqual(jstat.returncode, 1)
        self.assertIsNone(self.listed(vm.pid))

    def test_long_arguments_are_completed(self):
        flags = [f"-Dkey{i}=value{i}" for i in range(100)]
        words = [f"argument{i}" for i in range(200)]
        vm = self.start(*flags, main=("Target", *words))
        self.assertEqual(self.listed(vm.pid, "-mv"), " ".join(["Target", *words, "-Xmx128m", *flags]))

    def test_someone_elses_socket_gets_no_request(self):
        vm = self.start()
        with socket.socket(socket.AF_UNIX) as impostor:
            impostor.bind(str(vm.socket))
            self.addCleanup(vm.socket.unlink, missing_ok=True)
            impostor.listen()
            self.fails("is not the socket of VM", "jstack", vm.pid)
            with impostor.accept()[0] as connection:
                self.assertEqual(connection.recv(100), b"")

    def test_a_link_in_place_of_the_trigger_is_not_followed(self):
        vm = self.start()
        vm.trigger.symlink_to(vm.folder / "victim")
        self.addCleanup(vm.trigger.unlink)
        self.fails("in the way", "jstack", vm.pid)
        self.assertFalse((vm.folder / "victim").exists())


@needs_root
class OtherUsers(SituationTest):
    def test_root_reaches_another_users_vm(self):
        vm = self.start(prefix=as_user(NOBODY))
        self.assertAllWork(vm)
        self.fails("Permission denied.*user nobody", "jmap", f"-dump:file={scratch()}/dump", vm.pid)
        self.assertUnharmed(vm)

    def test_others_are_told_whose_it_is(self):
        vm = self.start()
        self.assertIsNone(self.listed(vm.pid, prefix=as_user(NOBODY)))
        self.fails("belongs to user root; run: sudo -u root jstat", "jstat", "-gc", vm.pid, prefix=as_user(NOBODY))

    def test_uid_without_a_name(self):
        self.assertAllWork(self.start(prefix=as_user(54321)))

    def test_hidden_mappings_go_by_start_time_and_allow_no_signal(self):
        blind = as_user(NOBODY, gid=1)  # The kernel shows mappings only where the gid matches too.
        vm = self.start(prefix=as_user(NOBODY))
        self.assertCountersWork(vm, prefix=blind)
        self.fails("no signal was sent", "jstack", vm.pid, prefix=blind)

        younger = self.spawn(*as_user(NOBODY), "sh", "-c", "echo; exec sleep 600")
        assert younger.stdout
        younger.stdout.readline()
        stale = vm.counter_file.with_name(str(younger.pid))
        self.addCleanup(stale.unlink, missing_ok=True)
        shutil.copy(HERE / "perfdata/jdk17-g1.perf", stale)
        os.chown(stale, NOBODY, NOBODY)
        self.fails("no counter file", "jstat", "-gc", younger.pid, prefix=blind)

    def test_unreadable_memory_names_the_flag(self):
        vm = self.start("-XX:+PerfDisableSharedMem", prefix=as_user(NOBODY))
        self.fails("PerfDisableSharedMem", "jstat", "-gc", vm.pid, prefix=as_user(NOBODY, gid=1))


@needs_namespaces
class Namespaces(SituationTest):
    def test_container_is_reached_by_host_pid_and_its_dump_by_host_path(self):
        vm = self.start(prefix=CONTAINER)
        self.assertAllWork(vm)
        path = f"/proc/{vm.pid}/root/tmp/dump.hprof"
        self.assertIn(f"Dumping heap to {path} ", self.ok("jmap", "-dump:file=/tmp/dump.hprof", vm.pid))
        self.assertTrue(os.path.isfile(path))

    def test_full_disk_fails_the_dump(self):
        small = ("unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o size=256k none /tmp && exec "$@"', "-")
        self.fails("no complete dump.*No space left", "jmap", "-dump:file=/tmp/dump", self.start(prefix=small).pid)

    def test_private_tmp(self):
        self.assertAllWork(self.start(prefix=PRIVATE_TMP))

    def test_two_containers_with_one_tmp_and_one_pid(self):
        shared = (*OWN_PIDS, "sh", "-c", f'mount --bind {new_folder()} /tmp && exec "$@"', "-")
        vms = {word: self.start(prefix=shared, main=("Target", word)) for word in ("first", "second")}
        vms["second"].tell("collect")
        for word, vm in vms.items():
            self.assertEqual(self.listed(vm.pid, "-m"), f"Target {word}")
            self.assertEqual(self.json("jstat", "-gc", vm.pid)["fullGcCount"], int(word == "second"))
        self.ok("jstack", vms["first"].pid)
        self.fails("is not the socket of VM", "jstack", vms["second"].pid)
