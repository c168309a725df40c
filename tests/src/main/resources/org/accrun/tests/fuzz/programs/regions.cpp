// The regions that all programs share.

APART void region_step(u *y, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) y[i] = y[i] * 3 + k + i;
}

APART void region_step_copy(u *y, int n, u k) {
#pragma acc parallel loop copy(y[0:n])
    for (int i = 0; i < n; i++) y[i] = y[i] * 3 + k + i;
}

APART void region_step_copyin(u *y, int n, u k) {
#pragma acc parallel loop copyin(y[0:n])
    for (int i = 0; i < n; i++) y[i] = y[i] * 3 + k + i;
}

APART void region_step_present(u *y, int n, u k) {
#pragma acc parallel loop present(y[0:n])
    for (int i = 0; i < n; i++) y[i] = y[i] * 3 + k + i;
}

APART void region_step_async(u *y, int n, u k, int queue) {
#pragma acc parallel loop async(queue)
    for (int i = 0; i < n; i++) y[i] = y[i] * 3 + k + i;
}

APART void region_step_copy_async(u *y, int n, u k, int queue) {
#pragma acc parallel loop copy(y[0:n]) async(queue)
    for (int i = 0; i < n; i++) y[i] = y[i] * 3 + k + i;
}

APART void region_between(u *y, int low, int high, u k) {
#pragma acc kernels
    for (int i = low; i < high; i++) y[i] = y[i] * 3 + k + (i - low);
}

APART void region_set(u *y, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) y[i] = k + 7 * i;
}

APART void region_set_copyout(u *y, int n, u k) {
#pragma acc parallel loop copyout(y[0:n])
    for (int i = 0; i < n; i++) y[i] = k + 7 * i;
}

APART void region_set_thirds(u *y, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i += 3) y[i] = k + i;
}

APART void region_set_odd(u *y, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        if (y[i] & 1) y[i] = k + i;
}

APART void region_mix(u *y, const u *x, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) y[i] += 5 * x[i] + k;
}

APART void region_mix_copy(u *y, const u *x, int n, u k) {
#pragma acc parallel loop copy(y[0:n]) copyin(x[0:n])
    for (int i = 0; i < n; i++) y[i] += 5 * x[i] + k;
}

APART void region_mix_async(u *y, const u *x, int n, u k, int queue) {
#pragma acc parallel loop present(y[0:n]) copyin(x[0:n]) async(queue)
    for (int i = 0; i < n; i++) y[i] += 5 * x[i] + k;
}

APART void region_reverse_copyout(u *y, const u *x, int n, u k) {
#pragma acc parallel loop copyout(y[0:n]) copyin(x[0:n])
    for (int i = 0; i < n; i++) y[i] = x[n - 1 - i] + k;
}

APART void region_smooth(u *y, const u *x, int n, u k) {
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++) y[i] = x[i - 1] + 2 * x[i + 1] + k;
}

APART void region_gather(u *y, const u *x, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) y[i] = x[y[i] % n] + k;
}

APART void region_scatter(u *y, const u *x, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
#pragma acc atomic update
        y[x[i] % n] += k + i;
    }
}

APART void region_staged(u *y, u *x, int n, u k) {
#pragma acc kernels copy(y[0:n]) create(x[0:n])
    {
        for (int i = 0; i < n; i++) x[i] = y[i] + k;
        for (int i = 0; i < n; i++) y[i] += 2 * x[n - 1 - i];
    }
}

APART u region_sum(const u *x, int n) {
    u sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < n; i++) sum += x[i] * (2 * i + 1);
    return sum;
}

APART u region_sum_copyin(const u *x, int n) {
    u sum = 0;
#pragma acc parallel loop reduction(+:sum) copyin(x[0:n])
    for (int i = 0; i < n; i++) sum += x[i] * (2 * i + 1);
    return sum;
}

APART void region_global(const u *x, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) g96[i] += 5 * x[i] + k;
}

APART void region_large_global(const u *x, int n, u k) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) g20000[i] += 5 * x[i] + k;
}

APART void region_two_by_condition(u *y, int n, int second, u k) {
#pragma acc parallel loop
    for (int i = 0; i < 2 * n; i++) y[i < n ? i : i - n + second] += k + i;
}

APART void region_two_by_list(u *y, int n, int second, u k) {
    int *where = new int[2 * n];
    for (int i = 0; i < 2 * n; i++) where[i] = i < n ? i : i - n + second;
#pragma acc parallel loop copyin(where[0:2 * n])
    for (int i = 0; i < 2 * n; i++) y[where[i]] += k + i;
    delete[] where;
}

APART void region_overlap_serial(u *y, const u *x, int n, u k) {
#pragma acc serial
    for (int i = 0; i < n; i++) y[i] += 5 * x[i] + k;
}

APART void region_overlap_kernels(u *y, const u *x, int n, u k) {
#pragma acc kernels
    for (int i = 0; i < n; i++) y[i] += 5 * x[i] + k;
}

APART u region_global_firstprivate(u *p, u k) {
    u result;
#pragma acc serial copyout(result)
    {
        *p += k;
        result = g_scalar + 3 * *p;
    }
    return result;
}

APART u region_global_shared(u *p, u k) {
    u result;
#pragma acc kernels copyout(result)
    {
        *p += k;
        g_scalar *= 3;
        result = *p;
    }
    return result;
}

APART u region_local_firstprivate(u *other, u k) {
    u local = k, result, *p = other ? other : &local;
#pragma acc serial copy(p[0:1]) copyout(result)
    {
        *p += 7;
        result = local;
    }
    return result + 5 * local;
}

APART u region_local_shared(u *other, u k) {
    u local = k, result, *p = other ? other : &local;
#pragma acc serial copy(local) copyout(result)
    {
        *p += 7;
        local *= 3;
        result = *p;
    }
    return result + 5 * local;
}

APART void region_reference(u *y, int n, const u &k) {
#pragma acc serial copy(y[0:n])
    {
        u first = k;
        for (int i = 0; i < n; i++) y[i] = y[i] * 3 + first + i;
    }
}

APART void region_array_firstprivate(u *y, u k) {
#pragma acc parallel loop firstprivate(g12) copy(y[0:12])
    for (int i = 0; i < 12; i++) y[i] = g12[11 - i] + k;
}

APART u region_local_array(u *other, u k) {
    u local[12], *y = other ? other : local;
    fill(local, 12, k);
#pragma acc parallel loop firstprivate(local)
    for (int i = 0; i < 12; i++) y[i] = local[11 - i] + k;
    return digest(local, 12);
}

template <class Body> static void in_parallel(int n, Body body) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) body(i);
}
APART void region_lambda(u *y, const u *x, int n, u k) {
    in_parallel(n, [&](int i) { y[i] += 5 * x[i] + k; });
}

template <class Body> static void in_order(const int &count, Body body) {
#pragma acc serial
    {
        int n = count;
        for (int i = 0; i < n; i++) body(i);
    }
}
APART u region_lambda_total(u &total, const u *x, int n) {
    in_order(n, [&](int i) { total = total * 3 + x[i], n += 2; });
    return n;
}

APART void region_rows(u **m, int n, u k) {
#pragma acc parallel loop collapse(2)
    for (int r = 0; r < ROWS; r++)
        for (int i = 0; i < n; i++) m[r][i] = m[r][i] * 3 + k + r + i;
}

APART void region_rows_copy(u **m, int n, u k) {
#pragma acc parallel loop collapse(2) copy(m[0:ROWS][0:n])
    for (int r = 0; r < ROWS; r++)
        for (int i = 0; i < n; i++) m[r][i] = m[r][i] * 3 + k + r + i;
}

APART void region_swap_rows(u **m, int a, int b, u k) {
#pragma acc serial
    {
        u *row = m[a];
        m[a] = m[b];
        m[b] = row;
        m[a][0] += k;
    }
}

APART void region_replace_row(u **m, int a, u *row, u k) {
#pragma acc serial
    {
        m[a] = row;
        row[0] += k;
    }
}

APART void region_vectors(std::vector<std::vector<u>> &m, int n, u k) {
#pragma acc parallel loop collapse(2)
    for (int r = 0; r < ROWS; r++)
        for (int i = 0; i < n; i++) m[r][i] = m[r][i] * 3 + k + r + i;
}

APART void region_job(Job *job) {
    int n = job->near.n;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) job->near.data[i] += 5 * job->far->data[i] + job->bias;
}

APART void region_job_copy(Job *job) {
    int n = job->near.n;
#pragma acc parallel loop copyin(job[0:1], job->far[0:1], job->far->data[0:n]) copy(job->near.data[0:n])
    for (int i = 0; i < n; i++) job->near.data[i] += 5 * job->far->data[i] + job->bias;
}

APART void region_list(Node *head, int n, u k) {
#pragma acc serial
    for (Node *node = head; node; node = node->next) {
        k = node->value += k + node->data[0];
        node->data[n - 1] += k;
    }
}
