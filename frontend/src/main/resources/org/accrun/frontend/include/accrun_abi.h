/* How host code tells accrun's runtime about a directive. Compiled programs hold these calls, so this is a stored
 * format: rows and modifiers may be added, and nothing may change its meaning.
 *
 * A directive is a SITE, a string literal that holds all that is known when compiling, and an array of VALUES, which
 * holds what is evaluated when it runs. The runtime decodes a site once and knows it by its address from then on. The
 * values are read during the call only, and may be a null pointer if there are none.
 *
 *     #pragma acc parallel loop copyin(readonly: x[1:n]) async(2)          with `double *x`, on line 9 of a.c
 *
 *     long values[] = {(long) &x, sizeof x, 1,   1, n, sizeof x[0], 0,   2};
 *     long construct __attribute__((cleanup(__accrun_end))) =
 *         __accrun_begin("parallel 9 1 a.c\n" "copyin,readonly 44 7 x\n" "async 52 1\n", values);
 *
 * A site is UTF-8 text in lines that each end in \n, with one space between fields. Its first line is
 *
 *     DIRECTIVE LINE COLUMN FILE
 *
 *     with __accrun_begin        parallel kernels serial omp_parallel data declare (in a function)
 *     with __accrun_directive    enter_data exit_data update wait init shutdown set declare (at file scope)
 *     with __accrun_use_device   host_data
 *
 * A combined construct goes by the name of its compute construct. Each further line is a ROW, in source order:
 *
 *     CLAUSE[,MODIFIER]... COLUMN COUNT[ TEXT]
 *
 * The row takes the next COUNT values. COLUMN is 0 if unknown.
 *
 * Rows that name a variable; a clause with a list gives one row for each item:
 *
 *     copy copyin copyout create present no_create deviceptr attach detach delete device_resident link use_device
 *     private firstprivate reduction       those of a compute construct itself, not those of its loops
 *     update_self update_device            self, host and device of `update`
 *
 *   The old spellings (pcopy, present_or_copy) are given as the new. The modifiers are zero, readonly, always, alwaysin,
 *   alwaysout and capture. TEXT is the variable `v` without its trailing section, such as `x` or `grid[k].cell`.
 *   COUNT is 3, plus 4 for each dimension of the section:
 *
 *     &v, sizeof v (0 if unknown), whether v is a pointer
 *     for each dimension: lower bound, length (or __ACCRUN_REST), size of an element, whether an element is a pointer
 *
 *   A row with the modifier `length` follows one for an element, a[n], and gives PGI's reading of it, a[0:n]. One of the two counts.
 *
 *   A row with the modifier `described` is Fortran's. Its dimensions, the last subscript's first, have a stride in bytes for the
 *   size of an element, and the declared lower bound as their fourth value. One more, of length 1, gives the size of an element.
 *   If v is a pointer, it is the first word of a descriptor of `sizeof v` bytes, and attaching it sends the others too.
 *
 *   A `delete` with the modifier `ended` removes whatever is mapped of a variable whose life is over.
 *
 *   If v is not a pointer, its element 0 lies at the first value. So a section of something that is not a pointer
 *   variable or an array, as in `this[0:1]`, is given as &v[0], 0, 0. The runtime follows pointers itself: for
 *   `double **m`, m[0:r][0:c] is   &m, 8, 1,   0, r, 8, 1,   0, c, 8, 0.
 *
 * Other rows:
 *
 *     if                 1 value, 0 for false
 *     self               of a compute construct: 1 value, or none for true
 *     async              1 value, or none
 *     wait               a value for each queue, or none for all; a `wait` directive always has this row
 *     devnum             1 value: the device of the `wait` row that follows
 *     num_gangs          1 to 3 values
 *     num_workers vector_length device_num default_async          1 value
 *     finalize if_present default_none default_present            no value
 *     parameter          no value; the row before took its length from the declaration of an array parameter, and TEXT
 *                        is the section that says so
 *     scope              no value; TEXT is a word for the translation unit, and the numbers of the construct's first and last
 *                        tokens there. It tells which constructs stand inside which.
 *     device_type        no value; TEXT is the names joined by commas, or *. On a compute construct or `update`, the
 *                        rows up to the next device_type apply to those devices only.
 */
#ifndef __ACCRUN_ABI_H
#define __ACCRUN_ABI_H

/* The length of a dimension that has none, as in a[2:]. */
#define __ACCRUN_REST (-0x7fffffffffffffffL - 1)

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __ACCRUN_IMPLICIT_SECTIONS
typedef int __accrun_implicit_sections; /* It tells the front end of -gpu=implicitsections. */
#endif

/* Enters a construct. The region of a compute construct runs, once, before the same thread ends it. */
long __accrun_begin(const char *__site, const long *__values);

/* Leaves the construct for which __accrun_begin returned *__construct. */
void __accrun_end(const long *__construct);

/* Carries out a directive that has no block. A `declare` at file scope calls this from a constructor. */
void __accrun_directive(const char *__site, const long *__values);

/* For a site with one use_device row, and perhaps `if` and `if_present`: the address that stands, inside the construct,
 * for the value of v if v is a pointer, and else for &v. */
void *__accrun_use_device(const char *__site, const long *__values);

#ifdef __cplusplus
}
#endif

#endif
