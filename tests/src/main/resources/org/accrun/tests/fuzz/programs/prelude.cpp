// Random programs. Each prints its seed and the values that it has seen.
#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <openacc.h>
#include <pthread.h>
#include <thread>
#include <vector>

#define APART __attribute__((noinline)) static
typedef unsigned u;
enum { ROWS = 4 };

static u g_scalar, g12[12], g96[96], g20000[20000], g70000[70000];

// Nothing is printed before a program ends, because output may make the runtime finish its work.
static u seen[1024];
static int seen_count;
static void see(u value) { seen[seen_count++] = value; }

APART void finish(long seed) {
    printf("seed %ld:", seed);
    for (int i = 0; i < seen_count; i++) printf(" %x", seen[i]);
    printf("\n");
    fflush(stdout);
    seen_count = 0;
}

APART void fill(u *p, int n, u k) {
    for (int i = 0; i < n; i++) p[i] = (k + i) * 2654435761u >> 7;
}

APART u digest(const u *p, int n) {
    u h = 0;
    for (int i = 0; i < n; i++) h = h * 31 + p[i];
    return h;
}

static void (*volatile fill_pointer)(u *, int, u) = fill;
static u (*volatile digest_pointer)(const u *, int) = digest;

static int compare(const void *a, const void *b) { return (*(const u *)a > *(const u *)b) - (*(const u *)a < *(const u *)b); }

APART void through_file(u *to, const u *from, size_t n) {
    FILE *file = tmpfile();
    if (!file || fwrite(from, sizeof(u), n, file) != n) abort();
    rewind(file);
    if (fread(to, sizeof(u), n, file) != n) abort();
    fclose(file);
}

struct Part { u *data; int n; };
struct Job { u bias; Part near, *far; u *ticks; };

static Job *new_job(u bias, u *near, u *far, int n) { return new Job{bias, {near, n}, new Part{far, n}, new u}; }
static void delete_job(Job *job) { delete job->far, delete job->ticks, delete job; }

struct Node { u value, *data; Node *next; };
struct List {
    Node *node[ROWS], *head;
    List(u *a, u *b, u *c, u *d) : node{new Node{0, a}, new Node{0, b}, new Node{0, c}, new Node{0, d}} { link(0); }
    ~List() { for (Node *each : node) delete each; }
    void link(u first) {
        head = node[first % ROWS];
        for (u i = 0; i < ROWS; i++) node[(first + i) % ROWS]->next = i + 1 < ROWS ? node[(first + i + 1) % ROWS] : nullptr;
    }
};

// Refers to a lambda. std::function would take much longer to compile.
struct Task {
    const void *closure;
    void (*call)(const void *);
    template <class F> Task(const F &f) : closure(&f), call([](const void *f) { (*(const F *)f)(); }) {}
    void operator()() const { call(closure); }
};

APART void on_thread(Task task) { std::thread(task).join(); }

APART void on_pthread(Task task) {
    pthread_t thread;
    pthread_create(&thread, nullptr, [](void *task) -> void * { return (*(Task *)task)(), nullptr; }, &task);
    pthread_join(thread, nullptr);
}

// One thread for all the programs of a file. It starts with its first task.
struct Worker {
    std::mutex mutex;
    std::condition_variable changed;
    std::thread thread;
    Task *task = nullptr;
    bool closed = false;
    void serve() {
        std::unique_lock<std::mutex> lock(mutex);
        for (;; task = nullptr, changed.notify_all()) {
            changed.wait(lock, [this] { return task || closed; });
            if (closed) return;
            (*task)();
        }
    }
    void close() {
        mutex.lock(), closed = true, mutex.unlock();
        changed.notify_all();
        if (thread.joinable()) thread.join();
    }
};
static Worker worker;

APART void on_worker(Task task) {
    if (!worker.thread.joinable()) worker.thread = std::thread([] { worker.serve(); });
    std::unique_lock<std::mutex> lock(worker.mutex);
    worker.task = &task;
    worker.changed.notify_all();
    worker.changed.wait(lock, [] { return !worker.task; });
}

// A thread that keeps counting in a word that no region touches.
struct Ticker {
    u *counter, counted = 0;
    bool done = false;
    std::thread thread;
    explicit Ticker(u *word) : counter(word) {
        *counter = 0;
        thread = std::thread([this] {
            for (; !__atomic_load_n(&done, __ATOMIC_SEQ_CST); counted++, std::this_thread::yield())
                __atomic_fetch_add(counter, 1, __ATOMIC_SEQ_CST);
        });
        while (!__atomic_load_n(counter, __ATOMIC_SEQ_CST)) std::this_thread::yield();
    }
    u lost() {
        __atomic_store_n(&done, true, __ATOMIC_SEQ_CST);
        thread.join();
        return counted - *counter;
    }
};
