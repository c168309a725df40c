/* Nothing needs this member of the archive, so neither its missing function nor its main is an error. */
int nowhere(void);
int main(void) { return nowhere(); }
