/*
 * A Raspberry Pi's header, for the guest: 28 GPIO lines with switches between them, and an SPI bus.
 *
 * It is worked through three files in /sys/kernel/debug/header:
 *
 *   switch  Write "A B 1" to join lines A and B, and "A B 0" to part them. Line 28 is ground.
 *   lines   A row for each line: its level, whether it is driven, the writes to it, its rises,
 *           the microseconds for which it was last low, and the times that it was shorted.
 *   spi     Gives each transfer once: a struct transfer, and then its bytes.
 */
#include <linux/debugfs.h>
#include <linux/gpio/driver.h>
#include <linux/irq.h>
#include <linux/kfifo.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/seq_file.h>
#include <linux/spi/spi.h>

#define LINES 28
#define GROUND LINES
#define DC 24
#define RESET 25
#define LOG_SIZE (4 << 20)

struct line {
	unsigned long joined;
	bool is_output, driven, is_pulled_up, level, interrupts;
	unsigned int edges, writes, rises, shorts;
	ktime_t fell_at;
	s64 low_for;
};

struct transfer {
	u32 hertz;
	u16 length;
	u8 dc, reset;
};

static struct line lines[LINES + 1] = { [GROUND] = { .is_output = true } };
static DEFINE_RAW_SPINLOCK(lock);
static DEFINE_MUTEX(log_lock);
static struct gpio_chip chip;
static struct kfifo spi_log;

/* The lines that current can reach from this one. The switches have no diodes. */
static unsigned long net_of(int number)
{
	unsigned long net = BIT(number), before = 0;
	int other;

	while (net != before) {
		before = net;
		for_each_set_bit(other, &before, LINES + 1)
			net |= lines[other].joined;
	}
	return net;
}

/* A line that nothing drives or pulls up reads low, so that a missing pull-up shows. */
static bool level_of(int number)
{
	unsigned long net = net_of(number);
	bool is_raised = false;
	int other;

	for_each_set_bit(other, &net, LINES + 1) {
		struct line *line = &lines[other];

		if (line->is_output && !line->driven)
			return false;
		is_raised |= line->is_output || line->is_pulled_up;
	}
	return is_raised;
}

/* Ends every change: works out the levels, lets go of the lock, and raises the interrupts. */
static void settle_and_unlock(unsigned long flags)
{
	unsigned long pending = 0;
	int number;

	for (number = 0; number < LINES; number++) {
		struct line *line = &lines[number];
		bool level = level_of(number);

		if (line->is_output && line->driven && !level)
			line->shorts++;
		if (level == line->level)
			continue;
		line->level = level;
		if (level) {
			line->rises++;
			line->low_for = ktime_us_delta(ktime_get(), line->fell_at);
		} else {
			line->fell_at = ktime_get();
		}
		if (line->interrupts && line->edges & (level ? IRQ_TYPE_EDGE_RISING : IRQ_TYPE_EDGE_FALLING))
			pending |= BIT(number);
	}
	raw_spin_unlock_irqrestore(&lock, flags);
	for_each_set_bit(number, &pending, LINES)
		generic_handle_irq_safe(irq_find_mapping(chip.irq.domain, number));
}

static int get_level(struct gpio_chip *unused, unsigned int number)
{
	return lines[number].level;
}

static int get_direction(struct gpio_chip *unused, unsigned int number)
{
	return lines[number].is_output ? GPIO_LINE_DIRECTION_OUT : GPIO_LINE_DIRECTION_IN;
}

static int make_input(struct gpio_chip *unused, unsigned int number)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&lock, flags);
	lines[number].is_output = false;
	settle_and_unlock(flags);
	return 0;
}

static int make_output(struct gpio_chip *unused, unsigned int number, int level)
{
	struct line *line = &lines[number];
	unsigned long flags;

	raw_spin_lock_irqsave(&lock, flags);
	/* A line that was left to float was not being held low. */
	if (!line->is_output)
		line->fell_at = ktime_get();
	line->is_output = true;
	line->driven = level;
	line->writes++;
	settle_and_unlock(flags);
	return 0;
}

static void set_level(struct gpio_chip *unused, unsigned int number, int level)
{
	make_output(unused, number, level);
}

/* As on a Pi, a pull stays until another is asked for. */
static int set_pull(struct gpio_chip *unused, unsigned int number, unsigned long config)
{
	enum pin_config_param pull = pinconf_to_config_param(config);
	unsigned long flags;

	if (pull != PIN_CONFIG_BIAS_PULL_UP && pull != PIN_CONFIG_BIAS_PULL_DOWN &&
	    pull != PIN_CONFIG_BIAS_DISABLE)
		return -ENOTSUPP;
	raw_spin_lock_irqsave(&lock, flags);
	lines[number].is_pulled_up = pull == PIN_CONFIG_BIAS_PULL_UP;
	settle_and_unlock(flags);
	return 0;
}

static void mask(struct irq_data *irq)
{
	lines[irqd_to_hwirq(irq)].interrupts = false;
	gpiochip_disable_irq(&chip, irqd_to_hwirq(irq));
}

static void unmask(struct irq_data *irq)
{
	gpiochip_enable_irq(&chip, irqd_to_hwirq(irq));
	lines[irqd_to_hwirq(irq)].interrupts = true;
}

static int set_edges(struct irq_data *irq, unsigned int edges)
{
	lines[irqd_to_hwirq(irq)].edges = edges;
	return 0;
}

static const struct irq_chip interrupts = {
	.name = "header",
	.irq_mask = mask,
	.irq_unmask = unmask,
	.irq_set_type = set_edges,
	.flags = IRQCHIP_IMMUTABLE,
	GPIOCHIP_IRQ_RESOURCE_HELPERS,
};

static struct gpio_chip chip = {
	.label = "header",
	.owner = THIS_MODULE,
	.base = -1,
	.ngpio = LINES,
	.get = get_level,
	.set = set_level,
	.get_direction = get_direction,
	.direction_input = make_input,
	.direction_output = make_output,
	.set_config = set_pull,
	.irq = { .handler = handle_simple_irq, .default_type = IRQ_TYPE_NONE },
};

static int log_transfer(struct spi_controller *bus, struct spi_device *device, struct spi_transfer *sent)
{
	struct transfer head = { sent->speed_hz, sent->len, lines[DC].level, lines[RESET].level };

	if (!sent->tx_buf || kfifo_avail(&spi_log) < sizeof(head) + sent->len)
		return -EIO;
	/* The reader must never find half a record. */
	mutex_lock(&log_lock);
	kfifo_in(&spi_log, &head, sizeof(head));
	kfifo_in(&spi_log, sent->tx_buf, sent->len);
	mutex_unlock(&log_lock);
	return 0;
}

static ssize_t read_spi(struct file *file, char __user *to, size_t size, loff_t *at)
{
	unsigned int copied;
	int error;

	mutex_lock(&log_lock);
	error = kfifo_to_user(&spi_log, to, size, &copied);
	mutex_unlock(&log_lock);
	return error ?: copied;
}

static ssize_t write_switch(struct file *file, const char __user *from, size_t size, loff_t *at)
{
	unsigned int a, b, is_closed;
	unsigned long flags;
	char text[16] = "";

	if (size >= sizeof(text) || copy_from_user(text, from, size))
		return -EINVAL;
	if (sscanf(text, "%u %u %u", &a, &b, &is_closed) != 3 || a > GROUND || b > GROUND)
		return -EINVAL;
	raw_spin_lock_irqsave(&lock, flags);
	__assign_bit(b, &lines[a].joined, is_closed);
	__assign_bit(a, &lines[b].joined, is_closed);
	settle_and_unlock(flags);
	return size;
}

static int lines_show(struct seq_file *file, void *unused)
{
	struct line *line;

	for (line = lines; line < lines + LINES; line++)
		seq_printf(file, "%d %d %u %u %lld %u\n", line->level, line->is_output, line->writes,
			   line->rises, line->low_for, line->shorts);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(lines);

static const struct file_operations spi_fops = { .read = read_spi };
static const struct file_operations switch_fops = { .write = write_switch };

/* There is no way to unload it, and a failure ends the test, so nothing is given back. */
static int __init start(void)
{
	/* spidev binds only to parts that it knows by name. */
	struct spi_board_info panel = { .modalias = "dh2228fv", .max_speed_hz = 125000000 };
	struct platform_device *parent = platform_device_register_simple("header", -1, NULL, 0);
	struct dentry *folder = debugfs_create_dir("header", NULL);
	struct spi_controller *bus;
	int error;

	if (IS_ERR(parent))
		return PTR_ERR(parent);
	bus = spi_alloc_master(&parent->dev, 0);
	if (!bus)
		return -ENOMEM;
	bus->bus_num = 0;
	bus->num_chipselect = 1;
	bus->transfer_one = log_transfer;
	chip.parent = &parent->dev;
	gpio_irq_chip_set_chip(&chip.irq, &interrupts);
	error = kfifo_alloc(&spi_log, LOG_SIZE, GFP_KERNEL) ?: gpiochip_add_data(&chip, NULL) ?:
		spi_register_controller(bus);
	if (error)
		return error;
	debugfs_create_file("switch", 0200, folder, NULL, &switch_fops);
	debugfs_create_file("lines", 0400, folder, NULL, &lines_fops);
	debugfs_create_file("spi", 0400, folder, NULL, &spi_fops);
	return spi_new_device(bus, &panel) ? 0 : -ENODEV;
}
module_init(start);

MODULE_DESCRIPTION("GPIO lines and an SPI bus for the scoreboard's appliance test");
/* The kernel offers its GPIO and SPI functions only to a module that declares a compatible licence. */
MODULE_LICENSE("Dual MIT/GPL");
