"""A plugin agent that holds real flocks. Each line typed to it is Python, so a test can make it do anything."""
import fcntl, json, os, subprocess, sys

FOLDER = os.path.expanduser("~/.locker")
held = {}


def start_time():
    return open("/proc/self/stat").read().rpartition(")")[2].split()[19]


def own(name, pid=None):
    with open(f"{FOLDER}/{name}.owner.json", "w") as file:
        json.dump({"pid": pid or os.getpid(), "process_start_id": f"linux:{start_time()}"}, file)


def lock(name, how=fcntl.LOCK_EX):
    held[name] = open(f"{FOLDER}/{name}.lock", "w")
    fcntl.flock(held[name], how | fcntl.LOCK_NB)
    own(name)


def unlock(name):
    held.pop(name).close()


def announce(name):
    hook = json.dumps({"hook_event_name": "SessionStart", "session_id": name})
    subprocess.run([os.environ["WHEELHOUSE_CLI"], "hook"], input=hook, text=True, check=True)


os.makedirs(FOLDER, mode=0o700, exist_ok=True)
lock(sys.argv[sys.argv.index("--id") + 1])
sys.stdout.write("ready> ")
sys.stdout.flush()
for line in sys.stdin:
    exec(line)
    sys.stdout.write("ready> ")
    sys.stdout.flush()
