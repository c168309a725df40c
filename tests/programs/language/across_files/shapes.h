extern double gain, table[4], linked[8];
extern int tally[2];
#pragma acc declare create(gain) copyin(table) link(linked) device_resident(tally)

#pragma acc routine seq bind(response_on_device)
double response(int i);

#pragma acc routine seq nohost
double response_on_device(int i);

#pragma acc routine seq bind("offset_on_device")
double offset(void);
