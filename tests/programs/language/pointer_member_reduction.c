// test: error 7: needs numbers, but list.next has the type
// test: devices host
struct node { int sum; struct node *next; };

int main(void) {
    struct node list = {0};
#pragma acc parallel loop reduction(+: list)
    for (int i = 0; i < 9; i++) list.sum += i;
}
