#pragma clang diagnostic ignored "-Wvla-cxx-extension"

template <class T, class = void> struct __accrun_element {
    enum {
        code = __is_same(T, bool) ? sizeof(T) + 768
             // To clang, C's complex types are floating types too.
             : __is_same(T, float _Complex) || __is_same(T, double _Complex) || __is_same(T, long double _Complex)
                 ? sizeof(T) / 2 + 1024
             : __is_floating_point(T) ? sizeof(T) + 512
             : __is_integral(T) ? sizeof(T) + (__is_signed(T) ? 0 : 256)
             : 0
    };
};
template <template <class> class C, class T> struct __accrun_element<C<T>, decltype((void) ((C<T> *) 0)->imag())> {
    enum { code = __is_floating_point(T) && sizeof(C<T>) == 2 * sizeof(T) ? sizeof(T) + 1024 : 0 };
};

template <class T> struct __accrun_box { T value; };

template <class Target, class Host> struct __accrun_binding : __accrun_binding<Target, decltype(&Host::operator())> {};
template <class Target, class R, class... A> struct __accrun_binding<Target, R(A...)> {
    static constexpr R (*host(R (&f)(A...)))(A...) { return f; }
    static R device(A... a) { return Target::call(static_cast<A &&>(a)...); }
};
template <class Target, class L, class R, class... A> struct __accrun_binding<Target, R (L::*)(A...) const> {
    static constexpr R (L::*host(const L &))(A...) const { return &L::operator(); }
    static R device(const L *, A... a) { return Target::call(static_cast<A &&>(a)...); }
};
