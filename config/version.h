/* The release number. The Makefile and the packaging read it from here. */
#ifndef CONFIG_VERSION_H
#define CONFIG_VERSION_H

#define DOMINOD_VERSION "0.1.0"

#endif
